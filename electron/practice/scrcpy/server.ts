import { once } from 'node:events';
import type { Channel, Service } from '../adb/channel';
import type { Phone } from '../phone';
import { type Call, fail, type Output, print } from '../shell/tool';
import { captureFrames, fitted } from '../video/camera';
import { parameterSets, type Size } from '../video/h264';
import { serveControl } from './control';

const [CONFIGURATION, KEY_FRAME] = [1n << 63n, 1n << 62n];

function bigEndian(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  values.forEach((value, position) => bytes.writeUInt32BE(value, position * 4));
  return bytes;
}

async function serveVideo(
  phone: Phone,
  sizeNow: (display: Size) => Size,
  { write, hangUp }: Channel,
): Promise<void> {
  const packet = (flags: bigint, data: Buffer): void =>
    write(Buffer.concat([bigEndian(Number(flags >> 32n), Number(flags & 0xffffffffn), data.length), data]));
  let last: Size | undefined;
  for await (const { frame, size, seconds } of captureFrames(phone, sizeNow, hangUp)) {
    // After a rotation only the parameter sets contain the new size.
    if (!last) write(Buffer.concat([Buffer.from('h264'), bigEndian(size.width, size.height)]));
    if (last?.width !== size.width || last.height !== size.height) packet(CONFIGURATION, parameterSets(size));
    last = size;
    packet(KEY_FRAME | BigInt(Math.round(seconds * 1e6)), frame);
  }
}

/** `app_process` running scrcpy's server, with a forward tunnel and no audio. It lives as long as its sockets. */
export async function scrcpyServer({ args, variables, phone, hangUp }: Call): Promise<Output> {
  const [, main, version = '', ...pairs] = args;
  const jar = variables.get('CLASSPATH') ?? '';
  if (main !== 'com.genymobile.scrcpy.Server' || !phone.files.stat(jar)?.data) return fail('Aborted', 134);
  if (!/^3\.3\.[34]$/.test(version))
    return fail(`[server] ERROR: The server version (3.3.4) does not match the client (${version})`);
  const options = new Map(pairs.map((pair) => pair.split('=') as [string, string]));
  if (options.get('tunnel_forward') !== 'true' || options.get('audio') !== 'false')
    return fail('[server] ERROR: The practice phone needs tunnel_forward=true and audio=false');

  // The real server deletes its own file once it has started.
  phone.files.remove(jar);
  const kinds = ['video', 'control'].filter((kind) => options.get(kind) !== 'false');
  const scid = options.get('scid');
  const name = `localabstract:scrcpy${scid ? `_${scid.padStart(8, '0')}` : ''}`;
  const sizeNow = (display: Size): Size => fitted(display, Number(options.get('max_size')) || Infinity);
  const end = new AbortController();
  const ended = once(end.signal, 'abort');
  hangUp.addEventListener('abort', () => end.abort(), { signal: end.signal });

  const channels: Channel[] = [];
  const accept: Service = async (channel) => {
    channel.hangUp.addEventListener('abort', () => end.abort());
    if (channels.push({ ...channel, hangUp: end.signal }) === 1) channel.write(Buffer.of(0));
    // Nothing more is sent until every socket is there.
    if (channels.length === kinds.length) {
      phone.sockets.delete(name);
      channels[0]?.write(Buffer.from('Practice phone'.padEnd(64, '\0')));
      const videoSize = kinds.includes('video') ? () => sizeNow(phone.display) : undefined;
      const repliesToReads = options.get('clipboard_autosync') === 'false';
      const served = channels.map((each, position) =>
        kinds[position] === 'video'
          ? serveVideo(phone, sizeNow, each)
          : serveControl(phone, each, { videoSize, repliesToReads }),
      );
      void Promise.race(served)
        .catch(() => undefined)
        .then(() => end.abort());
    }
    await ended;
  };
  phone.sockets.set(name, accept);
  await ended;
  phone.sockets.delete(name);
  return print('[server] INFO: Device: [Tapwarden] Tapwarden Practice phone (Android 14)');
}
