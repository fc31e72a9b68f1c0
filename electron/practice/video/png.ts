import crc32 from 'crc-32';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import type { Size } from './h264';

const SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const [BITS_PER_SAMPLE, RGBA] = [8, 6];
// Lower levels make a black screen four times as large, and the screen reader looks for black only in a small PNG.
const LEVEL = 4;

function words(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  values.forEach((value, at) => bytes.writeUInt32BE(value >>> 0, at * 4));
  return bytes;
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type, 'latin1'), ...parts]);
  return Buffer.concat([words(body.length - type.length), body, words(crc32.buf(body))]);
}

/**
 * A PNG whose rows are not filtered. Flat colours compress well without a filter, and the canvas's own encoder
 * spends most of its time on choosing one.
 */
export async function unfilteredPng(rgba: Buffer, { width, height }: Size): Promise<Buffer> {
  const stride = width * 4;
  // Each row starts with the number of its filter, which stays 0.
  const rows = Buffer.alloc((stride + 1) * height);
  for (let y = 0; y < height; y++) rgba.copy(rows, y * (stride + 1) + 1, y * stride, (y + 1) * stride);
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', words(width, height), Buffer.of(BITS_PER_SAMPLE, RGBA, 0, 0, 0)),
    chunk('IDAT', await promisify(deflate)(rows, { level: LEVEL })),
    chunk('IEND'),
  ]);
}
