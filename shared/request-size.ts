import { encode } from '@msgpack/msgpack';
import { TapwardenError } from './errors';
import { nestsDeeperThan } from './nesting';

/** Saving the largest flow sends it twice, at up to three bytes a character. */
export const LARGEST_REQUEST = 4 * 1024 * 1024;
const DEEPEST_NESTING = 32;

/** Measured as the WebSocket carries it, whichever transport is in use. */
export function refuseLargeRequest(request: unknown): void {
  if (nestsDeeperThan(DEEPEST_NESTING, request))
    throw new TapwardenError('USAGE', `The request nests more than ${DEEPEST_NESTING} deep.`, '');
  if (encode(request, { ignoreUndefined: true }).length <= LARGEST_REQUEST) return;
  throw new TapwardenError('USAGE', 'The request is larger than 4 MB.', 'Shorten what you typed or pasted.');
}
