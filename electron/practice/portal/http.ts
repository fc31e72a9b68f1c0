import type { Channel } from '../adb/channel';
import type { Phone } from '../phone';
import { change, type Envelope, failure, PORTAL_TOKEN, query, success } from './api';

const MAX_REQUEST_BYTES = 1024 * 1024;

interface HttpRequest {
  method: string;
  path: string;
  token?: string;
  values: Record<string, unknown>;
}

export async function answerAsPortal(
  phone: Phone,
  { method, path, token, values }: HttpRequest,
): Promise<Envelope> {
  if (path !== 'ping' && token !== PORTAL_TOKEN) return failure('Unauthorized');
  if (path === 'screenshot') return success((await phone.screenshot()).toString('base64'));
  return phone.transact(() => (method === 'POST' ? change(phone, path, values) : query(phone, path)));
}

/** One request a connection, as the Portal's own small server takes them. */
export async function serveHttp(
  { input, write }: Channel,
  answer: (request: HttpRequest) => Promise<object>,
): Promise<void> {
  let head = '';
  while (!head.endsWith('\r\n\r\n') && head.length < MAX_REQUEST_BYTES) head += String(await input.take(1));
  const [, method = '', path = ''] = /^(\w+) \/([^ ?]*)/.exec(head) ?? [];
  const length = Math.min(Number(/^content-length: *(\d+)/im.exec(head)?.[1] ?? 0), MAX_REQUEST_BYTES);
  const token = /^authorization: *Bearer (\S+)/im.exec(head)?.[1];
  const envelope = await answer({ method, path, token, values: valuesOf(String(await input.take(length))) });

  const body = Buffer.from(JSON.stringify(envelope));
  // Every other failure is a 200.
  const status = 'error' in envelope && envelope.error === 'Unauthorized' ? '401 Unauthorized' : '200 OK';
  const headers = `Content-Type: application/json\r\nContent-Length: ${body.length}\r\nConnection: close`;
  write(Buffer.concat([Buffer.from(`HTTP/1.1 ${status}\r\n${headers}\r\n\r\n`), body]));
}

function valuesOf(body: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(body) as object) };
  } catch {
    return Object.fromEntries(new URLSearchParams(body));
  }
}
