import { expose } from '../../../system/thread';
import { nodesIn } from '../portal/tree-parser';
import { parseDump } from './dump-parser';

export const jobs = expose({ nodesIn, parseDump });
