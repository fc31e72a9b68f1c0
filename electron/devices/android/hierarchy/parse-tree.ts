import type { UiNode } from '../../../../shared/screen/model';
import { inSlices } from '../../../system/slices';
import { Thread } from '../../../system/thread';
import { PortalError } from '../portal/envelope';
import { nodesIn } from '../portal/tree-parser';
import type { jobs } from './trees.thread';

/** JSON cannot be parsed in slices, and this much takes up to 10 ms. */
const LONGEST_PARSED_HERE = 1024 * 1024;

const thread = new Thread<typeof jobs>('trees');

export async function readPortalTree(reply: string): Promise<UiNode[]> {
  if (reply.length <= LONGEST_PARSED_HERE) return inSlices(nodesIn(reply));
  const parsed = await thread.call('parse', reply);
  if (typeof parsed === 'string') throw new PortalError(parsed);
  return parsed;
}
