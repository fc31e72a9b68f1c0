import { newError, TapwardenError } from '#shared/errors';

const MB = 1024 * 1024;
const MAX_STREAM_BYTES = 32 * MB;
/** An event of a stream ends at a blank line, and any other body is one piece. The library buffers a whole piece. */
const MAX_PIECE_BYTES = 4 * MB;
/** The library searches an unfinished event from its start each time that more of it arrives. */
const MAX_EVENT_BYTES = MB;
const BLANK_LINE = /\n\r?\n|\r\r/;

const tooLarge = (limit: number, how: string): TapwardenError =>
  newError.MODEL_BAD_REPLY(
    `The model's server sent more than ${limit / MB} MB ${how}.`,
    'Check that the address is a chat endpoint, or choose another model.',
  );

/** `fetch`, with a body that fails and closes the connection when it is too large. */
export const limitedFetch: typeof fetch = async (address, options) => {
  const response = await fetch(address, options);
  if (!response.body) return response;
  const isStream = response.headers.get('content-type')?.includes('event-stream');
  const largest = isStream ? MAX_EVENT_BYTES : MAX_PIECE_BYTES;
  let [total, piece] = [0, 0];
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      total += chunk.length;
      piece = BLANK_LINE.test(Buffer.from(chunk).toString('latin1')) ? 0 : piece + chunk.length;
      if (total > MAX_STREAM_BYTES) throw tooLarge(MAX_STREAM_BYTES, 'for one request');
      if (piece > largest) throw tooLarge(largest, 'in one piece');
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
};
