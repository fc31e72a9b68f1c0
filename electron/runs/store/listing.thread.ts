import { expose } from '../../system/thread';
import { listingOf, stampOf } from './listing';
import { parseLog } from './log-parser';

export const jobs = expose({ listingOf, parseLog, stampsOf: (folders: string[]) => folders.map(stampOf) });
