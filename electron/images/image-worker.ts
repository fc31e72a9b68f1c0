import { Thread } from '../system/thread';
import type { jobs } from './images.thread';

/** All work on pixels. Decoding or scaling one screenshot would block the main thread for tens of milliseconds. */
export const imageWorker = new Thread<typeof jobs>('images');
