import { messageOf } from '#shared/errors';
import type { UiNode } from '#shared/screen/model';
import { nextTurn } from '../../../system/next-turn';
import { Thread } from '../../../system/thread';
import { PortalError } from '../portal/envelope';
import { nodesIn } from '../portal/tree-parser';
import { type Dump, parseDump } from './dump-parser';
import type { jobs } from './trees.thread';

/** This much takes up to 10 ms. A larger tree goes to a thread, so that the window and Stop are served meanwhile. */
const MAX_INLINE_LENGTH = 256 * 1024;

const thread = new Thread<typeof jobs>('trees');

export const readDump = async (bytes: Uint8Array): Promise<Dump> =>
  bytes.length <= MAX_INLINE_LENGTH ? parseDump(bytes) : thread.call('parseDump', bytes).finally(nextTurn);

export async function readPortalTree(reply: string): Promise<UiNode[]> {
  if (reply.length <= MAX_INLINE_LENGTH) return nodesIn(reply);
  return thread
    .call('nodesIn', reply)
    .finally(nextTurn)
    .catch((error: unknown) => {
      throw new PortalError(messageOf(error));
    });
}
