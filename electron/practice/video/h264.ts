export interface Size {
  width: number;
  height: number;
}

const BLOCK = 16;
const blocksIn = (pixels: number): number => Math.ceil(pixels / BLOCK);

const bits = (value: number, length: number): string => value.toString(2).padStart(length, '0');
/** Exp-Golomb, the standard's `ue(v)`. */
const ue = (value: number): string => bits(value + 1, 2 * Math.floor(Math.log2(value + 1)) + 1);
const bytesOf = (...fields: string[]): Buffer =>
  Buffer.from((fields.join('').match(/.{1,8}/g) ?? []).map((byte) => parseInt(byte.padEnd(8, '0'), 2)));

/** An Annex B unit whose header is escaped. Samples need no escape, because none of them is zero. */
function unit(type: number, header: Buffer, samples: Buffer = Buffer.alloc(0)): Buffer {
  // eslint-disable-next-line no-control-regex -- These are the bytes that must not follow two zeros.
  const escaped = header.toString('latin1').replace(/\0\0(?=[\0-\x03])/g, '\0\0\x03');
  return Buffer.concat([Buffer.of(0, 0, 0, 1, 0x60 | type), Buffer.from(escaped, 'latin1'), samples]);
}

/** The sequence and screenshot parameter sets: Constrained Baseline, BT.709, every screenshot shown at once. */
export function parameterSets({ width, height }: Size): Buffer {
  const [columns, rows] = [blocksIn(width), blocksIn(height)];
  const profile = bits(66, 8) + bits(0xc0, 8) + bits(51, 8);
  const order = ue(0) + ue(0) + ue(2) + ue(1) + '0';
  const size = ue(columns - 1) + ue(rows - 1) + '11';
  const crop = '1' + ue(0) + ue((columns * BLOCK - width) / 2) + ue(0) + ue((rows * BLOCK - height) / 2);
  const colour = '1' + '001' + bits(5, 3) + '01' + bits(1, 8).repeat(3);
  const noReordering = '00000' + '11' + ue(0) + ue(0) + ue(15) + ue(15) + ue(0) + ue(1);
  const picture = ue(0) + ue(0) + '00' + ue(0) + ue(0) + ue(0) + '000' + ue(0).repeat(3) + '000';
  return Buffer.concat([
    unit(7, bytesOf(profile, order, size, crop, colour, noReordering, '1')),
    unit(8, bytesOf(picture, '1')),
  ]);
}

/**
 * One key frame in which every macroblock is I_PCM, which is plain samples. That is valid H.264 for any decoder,
 * and needs no encoder. Two frames in a row must differ in `count`.
 */
export function keyFrame(rgba: Uint8Array, { width, height }: Size, count: number): Buffer {
  const I_PCM = ue(25);
  const [between = 0, padding = 0] = bytesOf(I_PCM);
  const samples = Buffer.allocUnsafe(blocksIn(width) * blocksIn(height) * (384 + 2));
  let at = 0;
  const plane = (
    left: number,
    top: number,
    step: number,
    [base = 0, r = 0, g = 0, b = 0]: number[],
  ): void => {
    for (let y = top; y < top + BLOCK; y += step) {
      const row = Math.min(y, height - 1) * width;
      for (let x = left; x < left + BLOCK; x += step) {
        const pixel = (row + Math.min(x, width - 1)) * 4;
        samples[at++] =
          base +
          ((r * (rgba[pixel] ?? 0) + g * (rgba[pixel + 1] ?? 0) + b * (rgba[pixel + 2] ?? 0) + 128) >> 8);
      }
    }
  };
  for (let top = 0; top < height; top += BLOCK) {
    for (let left = 0; left < width; left += BLOCK) {
      if (at > 0) [samples[at++], samples[at++]] = [between, padding];
      plane(left, top, 1, [16, 47, 157, 16]);
      plane(left, top, 2, [128, -26, -86, 112]);
      plane(left, top, 2, [128, 112, -102, -10]);
    }
  }
  samples[at++] = 0x80;
  const sliceHeader = bytesOf(ue(0), ue(7), ue(0), bits(0, 4), ue(count % 2), '00', ue(0), I_PCM);
  return unit(5, sliceHeader, samples.subarray(0, at));
}
