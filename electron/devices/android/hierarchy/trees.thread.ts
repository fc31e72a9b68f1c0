import type { UiNode } from '#shared/screen/model';
import { expose } from '../../../system/thread';
import { PortalError } from '../portal/envelope';
import { nodesIn } from '../portal/tree-parser';
import { parseDump } from './dump-parser';

/** Returns the nodes, or what is wrong with the reply. */
function parse(reply: string): UiNode[] | string {
  try {
    return nodesIn(reply);
  } catch (error) {
    if (error instanceof PortalError) return error.message;
    throw error;
  }
}

export const jobs = expose({ parse, parseDump });
