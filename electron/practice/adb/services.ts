import { slices } from '#shared/streams';
import type { Phone } from '../phone';
import { answerAsPortal, serveHttp } from '../portal/http';
import { isListening } from '../portal/presence';
import { Interpreter, type Streams } from '../shell/interpreter';
import { type Channel, type Services, uint32s } from './channel';
import { serveSync } from './sync';

export const FEATURES = 'shell_v2,cmd';

const [STDIN, STDOUT, STDERR, EXIT, CLOSE_STDIN] = [0, 1, 2, 3, 4];
const MAX_FRAME_BYTES = 32 * 1024;
const MAX_APK_BYTES = 1024 * 1024;

/** What adbd offers: a shell in its three forms, file transfer, the Portal's port and local sockets. */
export function servicesOf(phone: Phone): Services {
  return (name) => {
    if (name === 'sync:') return (channel) => serveSync(phone.files, channel);
    if (phone.sockets.has(name)) return phone.sockets.get(name);
    if (name === 'tcp:8080' && phone.transact(() => isListening(phone.state))) {
      return (channel) => serveHttp(channel, (request) => answerAsPortal(phone, request));
    }
    const [, kind, script = ''] = /^(exec|shell(?:,[^:]*)?):([^]*)$/.exec(name) ?? [];
    if (kind === undefined) return undefined;
    const options = kind.split(',');
    const framed = options.includes('v2');
    const terminal = !framed || options.includes('pty') || (script === '' && !options.includes('raw'));
    return (channel) => serveShell(phone, script, { framed, terminal }, channel);
  };
}

async function serveShell(
  phone: Phone,
  script: string,
  { framed, terminal }: { framed: boolean; terminal: boolean },
  channel: Channel,
): Promise<void> {
  const send = (id: number, data: Buffer): void => {
    if (!framed) return channel.write(data);
    for (const piece of slices(data, MAX_FRAME_BYTES))
      channel.write(Buffer.concat([Buffer.of(id), uint32s(piece.length), piece]));
  };
  const interactive = script === '' && terminal;
  const shown = (data: Buffer): Buffer =>
    interactive ? Buffer.from(String(data).replaceAll('\n', '\r\n')) : data;
  const streams: Streams = {
    stdout: (data) => send(STDOUT, shown(data)),
    stderr: (data) => send(terminal ? STDOUT : STDERR, shown(data)),
  };
  const keys = keystrokes(channel, framed);
  const readInput = async (length?: number): Promise<Buffer> => {
    // A larger APK cannot be the helper's, and is refused unread.
    if (length !== undefined && !framed)
      return length > MAX_APK_BYTES ? Buffer.alloc(0) : channel.input.take(length);
    const bytes: number[] = [];
    if (framed && script !== '') for await (const byte of keys) bytes.push(byte);
    return Buffer.from(bytes);
  };
  const shell = new Interpreter({ phone, terminal, hangUp: channel.hangUp, readInput });
  const exitCode =
    script === '' ? await converse(shell, keys, streams, interactive) : await shell.run(script, streams);
  if (framed) send(EXIT, Buffer.of(exitCode));
}

async function* keystrokes({ input }: Channel, framed: boolean): AsyncGenerator<number> {
  while (!framed) yield* await input.take(1);
  for (let header = await input.take(5); header[0] !== CLOSE_STDIN; header = await input.take(5)) {
    const data = await input.take(header.readUInt32LE(1));
    if (header[0] === STDIN) yield* data;
  }
}

/** `adb shell` with no command: a line at a time, with a prompt and an echo on a terminal. */
async function converse(
  shell: Interpreter,
  keys: AsyncIterable<number>,
  streams: Streams,
  echoes: boolean,
): Promise<number> {
  const [END_OF_INPUT, BACKSPACE] = [4, 127];
  const echo = (text: string): void => (echoes ? streams.stdout(Buffer.from(text)) : undefined);
  let line: number[] = [];
  let exitCode = 0;
  echo('practice:/ $ ');
  for await (const key of keys) {
    if (key === END_OF_INPUT) break;
    if (key === BACKSPACE) {
      if (line.pop() !== undefined) echo('\b \b');
    } else if (key !== 10 && key !== 13) {
      line.push(key);
      echo(String.fromCharCode(key));
    } else {
      echo('\n');
      exitCode = await shell.run(Buffer.from(line).toString(), streams);
      line = [];
      if (shell.hasExited) break;
      echo('practice:/ $ ');
    }
  }
  return line.length > 0 ? shell.run(Buffer.from(line).toString(), streams) : exitCode;
}
