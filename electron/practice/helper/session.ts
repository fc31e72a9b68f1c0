import pLimit from 'p-limit';
import { abortable } from '#shared/abort';
import type { ByteReader, Service } from '../adb/channel';
import type { Phone } from '../phone';
import { failure, gesture, input, PROTOCOL, viewport } from './commands';
import type { CaptureRequest } from './helper';
import type { Headers } from './snapshot';

export const SESSION_COMMANDS = 'input,screenshot,focus,snapshot-immediate,snapshot-short-idle';

async function lineFrom(reader: ByteReader): Promise<string> {
  const bytes: Buffer[] = [];
  for (let byte = await reader.take(1); byte[0] !== 10; byte = await reader.take(1)) bytes.push(byte);
  return Buffer.concat(bytes).toString().trim();
}

async function answer(
  phone: Phone,
  [command, , payload = '']: string[],
  { limits, idle }: CaptureRequest,
): Promise<{ headers: Headers; body?: string }> {
  const waits = new Map([
    ['snapshot', idle],
    ['snapshot-short-idle', { ...idle, timeoutMs: Math.min(idle.timeoutMs, 100) }],
    ['snapshot-immediate', { quietMs: 0, timeoutMs: 0 }],
  ]);
  const wait = waits.get(command ?? '');
  if (wait) {
    const { xml, headers } = await phone.helper.capture({ limits, idle: wait, isSession: true });
    return { headers: { ok: true, ...headers, byteLength: Buffer.byteLength(xml) }, body: xml };
  }
  if (command === 'screenshot')
    return { headers: { ok: true, payloadBase64: (await phone.helper.screenshot()).toString('base64') } };
  const commands = new Map<string | undefined, () => Headers>([
    ['input', () => input(phone, payload)],
    ['gesture', () => gesture(phone, payload)],
    ['viewport', () => viewport(phone)],
    ['focus', () => ({ ok: true, windowType: 1, focusedPackage: phone.activeWindow().app })],
    ['quit', () => ({ ok: true })],
  ]);
  return { headers: phone.transact(commands.get(command) ?? (() => failure('Unknown session command'))) };
}

/** The session's port: one command for each connection, and one connection at a time. */
export function sessionService(
  phone: Phone,
  options: CaptureRequest,
  ended: AbortSignal,
  quit: () => void,
): Service {
  const mutex = pLimit(1);
  return async ({ input: reader, write }) => {
    const words = (await lineFrom(reader)).split(' ');
    const work = mutex(() => (ended.throwIfAborted(), answer(phone, words, options)));
    const { headers, body = '' } = await abortable(work, ended);
    const lines = Object.entries<Headers[string]>({ ...PROTOCOL, requestId: words[1] ?? '', ...headers }).map(
      ([name, value]) => `${name}=${String(value)}\n`,
    );
    write(Buffer.from(`${lines.join('')}\n${body}`));
    if (words[0] === 'quit') quit();
  };
}
