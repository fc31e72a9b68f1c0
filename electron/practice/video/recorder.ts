import {
  BufferTarget,
  EncodedPacket,
  EncodedVideoPacketSource,
  Mp4OutputFormat,
  Output as Muxer,
} from 'mediabunny';
import { type Call, fail, type Output, valueAfter } from '../shell/tool';
import { captureFrames, fitted } from './camera';
import { parameterSets } from './h264';

// Frames are not compressed, so they are kept small.
const MAX_SIDE = 640;

/** Android's `screenrecord`. It ends at its time limit, on an interrupt, or when its stream closes. */
export async function screenrecord({ args, phone, hangUp }: Call): Promise<Output> {
  const [file, limit] = [args.at(-1), Number(valueAfter(args, '--time-limit') ?? 180)];
  if (!file?.startsWith('/') || !(limit > 0 && limit <= 180))
    return fail('Must specify output file (see --help).', 2);
  const [command, end] = [['screenrecord', ...args].join(' '), new AbortController()];
  phone.recordings.set(command, end);
  const started = performance.now();
  const timer = setTimeout(() => end.abort(), limit * 1000);
  hangUp.addEventListener('abort', () => end.abort(), { signal: end.signal });

  const size = fitted(phone.display, MAX_SIDE);
  const muxer = new Muxer({ format: new Mp4OutputFormat(), target: new BufferTarget() });
  const track = new EncodedVideoPacketSource('avc');
  muxer.addVideoTrack(track);
  await muxer.start();
  const decoderConfig = { codec: 'avc1.42c033', codedWidth: size.width, codedHeight: size.height };
  // A frame is written once it is known how long it stayed.
  let shown: { frame: Buffer; seconds: number } | undefined;
  const showUntil = async (until: number): Promise<void> => {
    if (!shown) return;
    const data = Buffer.concat([parameterSets(size), shown.frame]);
    await track.add(new EncodedPacket(data, 'key', shown.seconds, Math.max(0, until - shown.seconds)), {
      decoderConfig,
    });
  };
  for await (const next of captureFrames(phone, () => size, end.signal)) {
    await showUntil(next.seconds);
    shown = next;
  }
  await showUntil(Math.min(limit, (performance.now() - started) / 1000));
  clearTimeout(timer);
  phone.recordings.delete(command);
  await muxer.finalize();
  phone.files.write(file, Buffer.from(muxer.target.buffer ?? new ArrayBuffer(0)));
  return {};
}

function interrupt({ phone }: Call, fits: (command: string) => boolean): boolean {
  const found = [...phone.recordings].filter(([command]) => fits(command));
  for (const [, recording] of found) recording.abort();
  return found.length > 0;
}

export function killall(call: Call): Output {
  const name = call.args.at(-1) ?? '';
  return interrupt(call, () => name === 'screenrecord') ? {} : fail(`killall: ${name}: No such process`);
}

export function pkill(call: Call): Output {
  // It knows only `^` and `.*`, which keeps a pattern from running for ever.
  const parts = (call.args.at(-1) ?? '').replace(/^\^/, '').split('.*');
  return { exitCode: interrupt(call, (command) => parts.every((part) => command.includes(part))) ? 0 : 1 };
}
