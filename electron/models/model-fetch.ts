import { z } from 'zod';
import { newError, TapwardenError } from '#shared/errors';
import { webFetch } from '../system/http';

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

/** `fetch` for a model's library: bodies are limited in size, and every server's errors have one form. */
export const modelFetch: typeof fetch = async (address, options) => {
  const response = limited(await webFetch(address instanceof Request ? address.url : address, options));
  if (response.ok) return response;
  const { status, headers } = response;
  return new Response(JSON.stringify({ error: errorIn(await response.text()) }), { status, headers });
};

const detailSchema = z.object({
  message: z.string(),
  code: z.unknown().optional(),
  metadata: z.object({ raw: z.string().optional() }).optional().catch(undefined),
});

/** Gemini wraps an error in a list, and OpenRouter puts the error of the model's host in `metadata.raw`. */
function errorIn(body: string): { message: string; code?: unknown } {
  let parsed: unknown;
  try {
    [parsed] = [JSON.parse(body)].flat() as unknown[];
  } catch {
    return { message: body || 'no message' };
  }
  const inner = z.object({ error: z.unknown() }).safeParse(parsed).data?.error ?? parsed;
  const { data } = detailSchema.safeParse(inner);
  if (!data) return { message: typeof inner === 'string' ? inner : body };
  const { message, code, metadata } = data;
  return { message: metadata?.raw ? `${message}: ${errorIn(metadata.raw).message}` : message, code };
}

/** The body fails, and closes the connection, when it is too large. */
function limited(response: Response): Response {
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
  return new Response(response.body.pipeThrough(counter), {
    status: response.status,
    headers: [...response.headers],
  });
}
