import type { VideoPacket } from '#shared/devices';
import { newError } from '#shared/errors';
import type { Client } from './client';

const MAX_FRAME_BYTES = 16 * 1024 * 1024;
const HEAD = /content-length: *(\d{1,9})\r\n(?:[^\r\n]+\r\n)*\r\n/i;
const MAX_HEAD_BYTES = 1024;

/** The pictures of a `multipart/x-mixed-replace` stream, each of which has its length before it. */
export async function* framesIn(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pending: Buffer = Buffer.alloc(0);
  for await (const chunk of stream) {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const head = HEAD.exec(pending.toString('latin1', 0, MAX_HEAD_BYTES));
      if (head ? Number(head[1]) > MAX_FRAME_BYTES : pending.length >= MAX_HEAD_BYTES)
        throw newError.RECORDING_FAILED('The live video is not MJPEG, or has a picture of more than 16 MB.');
      const start = head ? head.index + head[0].length : Infinity;
      const end = start + Number(head?.[1] ?? 0);
      if (end > pending.length) break;
      yield pending.subarray(start, end);
      pending = pending.subarray(end);
    }
  }
}

/** The stream repeats a still screen, so only changes are passed on. */
export async function* mirrorMjpeg(
  client: Client,
  url: URL,
  signal: AbortSignal,
): AsyncGenerator<VideoPacket> {
  const missing = (): Error =>
    newError.RECORDING_FAILED(
      `There is no live video at ${url.host}.`,
      'Set appium:mjpegScreenshotUrl to where it is.',
    );
  const { headers, body } = await client.open(url, { method: 'GET' }, signal).catch(() => {
    signal.throwIfAborted();
    throw missing();
  });
  try {
    if (!String(headers['content-type']).startsWith('multipart/x-mixed-replace')) throw missing();
    let last: Buffer | undefined;
    for await (const data of framesIn(body)) {
      if (!last?.equals(data)) yield { type: 'jpeg', data };
      last = data;
    }
  } finally {
    body.on('error', () => undefined).destroy();
  }
  throw missing();
}
