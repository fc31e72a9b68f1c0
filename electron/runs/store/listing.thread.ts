import path from 'node:path';
import { expose } from '../../system/thread';
import { listingOf, stampOf } from './listing';
import { parseLog } from './log-parser';

export const jobs = expose({
  listingOf,
  parseLog,
  stampsOf: (root: string, names: string[]) => names.map((name) => stampOf(path.join(root, name))),
});
