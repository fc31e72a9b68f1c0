import { shorten } from '#shared/text';

/** The helper did not do what it was asked. */
export class HelperError extends Error {
  constructor(
    message: string,
    /** False only if it is certain that no input reached the app. */
    readonly mayHaveActed = true,
  ) {
    super(shorten(message, 200));
  }
}

export type Headers = Partial<Record<string, string>>;

export interface HelperReply {
  headers: Headers;
  body: Buffer;
}

/** Far above its defaults of 5,000 and 128, which a long web page exceeds. */
export const TREE_LIMITS = ['-e', 'maxNodes', 20_000, '-e', 'maxDepth', 500];
export const MAX_REPLY_BYTES = 32 * 1024 * 1024;

export const encodePayload = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64');

/** The `key=value` lines that begin with a prefix. */
export const headersIn = (text: string, prefix = ''): Headers =>
  Object.fromEntries(
    [...text.matchAll(new RegExp(`^${prefix}(\\w+)=(.*)`, 'gm'))].map(([, name = '', value]) => [
      name,
      value,
    ]),
  );

function succeeded(headers: Headers, otherwise: string): Headers {
  if (headers.ok === 'true') return headers;
  const message = headers.message || headers.errorType || headers.shortMsg || otherwise;
  throw new HelperError(message, headers.injected !== 'false');
}

/** What `am instrument -w` prints for one command: the body in numbered chunks, then the result. */
export function parseInstrumentation(output: string): HelperReply {
  const records = output
    .split(/^INSTRUMENTATION_STATUS_CODE:.*/m)
    .map((record) => headersIn(record, 'INSTRUMENTATION_STATUS: '));
  const headers = succeeded(
    headersIn(output, 'INSTRUMENTATION_RESULT: '),
    records[0]?.Error ?? 'It gave no result',
  );
  const chunks = records
    .filter(({ chunkIndex }) => chunkIndex !== undefined)
    .sort((a, b) => Number(a.chunkIndex) - Number(b.chunkIndex));
  if (
    chunks.some(
      ({ chunkIndex, chunkCount }, at) => Number(chunkIndex) !== at || Number(chunkCount) !== chunks.length,
    )
  )
    throw new HelperError('A part of its reply is missing');
  return {
    headers,
    body: Buffer.concat(chunks.map(({ payloadBase64 = '' }) => Buffer.from(payloadBase64, 'base64'))),
  };
}

/** What the session's port answers: headers, an empty line, the body. */
export function parseSessionReply(bytes: Buffer, requestId: string): HelperReply {
  const end = bytes.indexOf('\n\n');
  const head = headersIn(bytes.toString('utf8', 0, Math.max(0, end)));
  if (head.requestId !== requestId) throw new HelperError('It did not answer');
  const [headers, body] = [succeeded(head, 'It reported an error'), bytes.subarray(end + 2)];
  if (Number(headers.byteLength ?? body.length) !== body.length)
    throw new HelperError('A part of its reply is missing');
  return { headers, body };
}
