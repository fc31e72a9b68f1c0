import { Thread } from '../../system/thread';
import type { jobs } from './tables.thread';

/** A large workbook takes seconds, and its library would slow every start. */
export const tableWorker = new Thread<typeof jobs>('tables');
