import { messageOf, newError, TapwardenError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import type { ModelClient } from './client';
import { labelOf, type ModelConfig } from './model-config';

/** What went wrong with a request, in any protocol. */
export interface Failure {
  /** `server` is an error that the server reported, and `reply` is a reply that could not be read. */
  kind: 'connection' | 'server' | 'reply';
  message: string;
  status?: number;
  code?: unknown;
  headers?: Headers;
}

const CONTEXT_FULL =
  /context.(length|size|window)|reduce the length|too many tokens|(prompt|input) is too long|request too large/i;
const PER_MINUTE = /tokens per min|\bTPM\b/i;
const OUT_OF_MEMORY = /out of memory|more system memory|failed to allocate|unable to allocate|cudaMalloc/i;
const NO_VISION = /image|\bvision|multimodal|content must be a string/i;
const UNTRUSTED = /^(UNABLE_TO_(VERIFY|GET_ISSUER)|(DEPTH_ZERO_)?SELF_SIGNED|CERT_|ERR_TLS_CERT)/;
const FIRST_WAIT_MS = 500;
/** Rate limits are per minute, and three retries from this delay wait longer than that. */
const FIRST_RATE_LIMIT_WAIT_MS = 10_000;

/** Throws an error of our own, which a library may have wrapped. */
export function failureOf(thrown: unknown, { APIError, APIConnectionError }: ModelClient['errors']): Failure {
  const cause = firstCause(thrown);
  if (cause instanceof TapwardenError) throw cause;
  const { status, code, headers } = Object(cause) as Partial<Failure>;
  const kind =
    thrown instanceof APIConnectionError ? 'connection' : thrown instanceof APIError ? 'server' : 'reply';
  return { kind, message: messageOf(cause), status, code, headers };
}

/** By how many tokens one request, with its limit on the reply, is over a whole minute's allowance. */
export function excessOf({ message }: Failure): number | undefined {
  const [, limit, requested] = /Limit (\d+), Requested (\d+)/i.exec(message) ?? [];
  const excess = Number(requested) - Number(limit);
  return PER_MINUTE.test(message) && excess > 0 ? excess : undefined;
}

/** How long to wait before trying again; undefined if that would not help. */
export function retryDelay({ status, code, headers }: Failure, retriesSoFar: number): number | undefined {
  const isPassing = status === undefined || status === 408 || status === 429 || status >= 500;
  if (!isPassing || code === 'insufficient_quota' || UNTRUSTED.test(String(code))) return undefined;
  const after = headers?.get('retry-after') ?? '';
  // The header is seconds or a date.
  const asked = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ];
  const first = status === 429 ? FIRST_RATE_LIMIT_WAIT_MS : FIRST_WAIT_MS;
  return Math.max(0, asked.find((ms) => !Number.isNaN(ms)) ?? first * 2 ** retriesSoFar);
}

/** Servers word the same error differently, and some give it a 404 or a 500, so their words decide. */
export function translate(
  { kind, message: cause, status, code }: Failure,
  config: ModelConfig,
  sentImage = false,
): TapwardenError {
  const [{ baseUrl, key }, name] = [config, labelOf(config)];
  const { origin, pathname } = new URL(baseUrl);
  const address = origin + pathname;
  // Servers quote the key that they refuse.
  const said = shorten(oneLine(key ? cause.replaceAll(key, '[key]') : cause), 300);

  if (kind === 'connection' && UNTRUSTED.test(String(code))) {
    return newError.MODEL_UNREACHABLE(
      `The certificate of ${origin} is not trusted (${said}).`,
      "If it is your company's, add its root certificate to the system, or name that file in NODE_EXTRA_CA_CERTS.",
    );
  }
  if (kind === 'connection') {
    const next =
      'Check that the server is running, that the address is right, and HTTPS_PROXY if you use one.';
    return newError.MODEL_UNREACHABLE(`The model at ${address} cannot be reached (${said}).`, next);
  }
  if (kind === 'reply') {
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
  if (code === 'content_filter') return declined(name, said);
  if (PER_MINUTE.test(cause)) {
    return newError.MODEL_REFUSED(
      `The request is over your limit of tokens per minute for ${name} (${said}).`,
      'Raise the limit with the provider, or use the short prompt with a shorter context.',
    );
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

export const declined = (name: string, said: string): TapwardenError =>
  newError.MODEL_REFUSED(
    `${name} declined to answer (${shorten(oneLine(said), 300)}).`,
    'Reword the goal, or choose another model.',
  );

function firstCause(error: unknown): unknown {
  if (error instanceof AggregateError && error.errors.length > 0) return firstCause(error.errors[0]);
  return error instanceof Error && !(error instanceof TapwardenError) && error.cause
    ? firstCause(error.cause)
    : error;
}
