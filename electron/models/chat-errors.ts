import { APIConnectionError, APIError } from 'openai';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import type { ModelConfig } from './model-config';

const CONTEXT_FULL =
  /context.(length|size|window)|reduce the length|too many tokens|(prompt|input) is too long|request too large/i;
const OUT_OF_MEMORY = /out of memory|more system memory|failed to allocate|unable to allocate|cudaMalloc/i;
const NO_VISION = /image|vision|multimodal|content must be a string/i;
const FIRST_WAIT_MS = 500;

export const statusOf = (error: unknown): number | undefined =>
  error instanceof APIError ? (error.status as number | undefined) : undefined;

/** How long to wait before trying again; undefined if that would not help. */
export function retryDelay(error: unknown, retriesSoFar: number): number | undefined {
  const status = statusOf(error);
  const isPassing = status === undefined || status === 408 || status === 429 || status >= 500;
  if (!isPassing || (error instanceof APIError && error.code === 'insufficient_quota')) return undefined;
  const headers = error instanceof APIError ? (error.headers as Headers | undefined) : undefined;
  const after = headers?.get('retry-after') ?? '';
  // The header is seconds or a date.
  const asked = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ];
  return Math.max(0, asked.find((ms) => !Number.isNaN(ms)) ?? FIRST_WAIT_MS * 2 ** retriesSoFar);
}

/** Servers word the same error differently, and some give it a 404 or a 500, so their words decide. */
export function translate(
  error: unknown,
  { baseUrl, name, key }: ModelConfig,
  sentImage = false,
): TapwardenError {
  if (error instanceof TapwardenError) return error;
  const { origin, pathname } = new URL(baseUrl);
  const address = origin + pathname;
  // Servers quote the key that they refuse.
  const cause = messageOf(firstCause(error));
  const said = shorten(oneLine(key ? cause.replaceAll(key, '[key]') : cause), 300);
  const status = statusOf(error);

  if (error instanceof APIConnectionError) {
    const next = 'Check that the server is running and that the address is right.';
    return newError.MODEL_UNREACHABLE(`The model at ${address} cannot be reached (${said}).`, next);
  }
  if (!(error instanceof APIError)) {
    const message = `The reply from ${address} ended early or was not a chat stream (${said}).`;
    return newError.MODEL_BAD_REPLY(message, "Look at the server's log, then try again.");
  }
  if (status === 401 || status === 403) {
    const message = `${address} ${key ? 'refused the API key' : 'needs an API key'} (${said}).`;
    return newError.MODEL_UNAUTHORIZED(message, 'Correct the key in Settings or in its variable.');
  }
  if (OUT_OF_MEMORY.test(cause)) {
    const next =
      "Lower the server's context length (OLLAMA_CONTEXT_LENGTH, or -c for llama.cpp), or choose a smaller model.";
    return newError.MODEL_OUT_OF_MEMORY(`${address} has too little memory for ${name} (${said}).`, next);
  }
  if (status === 413 || (status !== 429 && CONTEXT_FULL.test(cause))) {
    return newError.MODEL_CONTEXT_FULL(
      `The prompt does not fit the context of ${name} (${said}).`,
      'Give the server a longer context, or choose another model.',
    );
  }
  if (sentImage && status !== 429 && NO_VISION.test(cause)) {
    return newError.MODEL_NO_VISION(
      `${name} does not accept images (${said}).`,
      'Turn vision off, or choose another model.',
    );
  }
  const next =
    status === 404
      ? 'Check the name of the model, and that the address ends as the provider says, usually in /v1.'
      : 'Check the model and your quota, or try again later.';
  return newError.MODEL_REFUSED(`${address} refused the request for ${name} (${said}).`, next);
}

function firstCause(error: unknown): unknown {
  if (error instanceof AggregateError && error.errors.length > 0) return firstCause(error.errors[0]);
  return error instanceof Error && error.cause ? firstCause(error.cause) : error;
}
