import { Thread } from '../../system/thread';
import type { jobs } from './cases.thread';

/** Thousands of cases take seconds. */
export const caseWorker = new Thread<typeof jobs>('cases');
