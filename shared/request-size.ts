import { encode } from '@msgpack/msgpack';
import { newError } from './errors';
import { nestsDeeperThan } from './nesting';

/** Saving the largest flow sends it twice, at up to three bytes a character. */
export const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
const MAX_DEPTH = 32;

/** Measured as the WebSocket carries it, whichever transport is in use. */
export function refuseLargeRequest(request: unknown): void {
  if (nestsDeeperThan(MAX_DEPTH, request))
    throw newError.USAGE(`The request nests more than ${MAX_DEPTH} deep.`);
  if (encode(request, { ignoreUndefined: true }).length <= MAX_REQUEST_BYTES) return;
  throw newError.USAGE('The request is larger than 4 MB.', 'Shorten what you typed or pasted.');
}
