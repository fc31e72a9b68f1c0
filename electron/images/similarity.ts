import { type Canvas, loadImage } from '@napi-rs/canvas';
import type { Bounds } from '#shared/geometry';
import { canvasOf, scaledTo } from './edits';

const GRID = { width: 60, height: 120 };
// The status bar's clock and icons change by themselves.
const STATUS_BAR_ROWS = 6;
const MIN_DIFFERENCE = 16;

const pixelsOf = (canvas: Canvas, top = 0): Uint8ClampedArray =>
  canvas.getContext('2d').getImageData(0, top, canvas.width, canvas.height - top).data;

export async function changedShare(before: Uint8Array, after: Uint8Array): Promise<number> {
  const cellsOf = async (png: Uint8Array): Promise<Uint8ClampedArray> =>
    pixelsOf(scaledTo(await loadImage(png), GRID), STATUS_BAR_ROWS);
  const [ours, theirs] = await Promise.all([cellsOf(before), cellsOf(after)]);
  return differingShare(ours, theirs);
}

function differingShare(ours: Uint8ClampedArray, theirs: Uint8ClampedArray): number {
  const differs = (at: number): boolean => Math.abs((ours[at] ?? 0) - (theirs[at] ?? 0)) >= MIN_DIFFERENCE;
  let changed = 0;
  for (let at = 0; at < ours.length; at += 4)
    if (differs(at) || differs(at + 1) || differs(at + 2)) changed++;
  return changed / (ours.length / 4);
}

export async function compared(
  ...images: [Uint8Array, Uint8Array]
): Promise<{ alike: number; sizes: string[] }> {
  const [ours, theirs] = await Promise.all([canvasOf(images[0]), canvasOf(images[1])]);
  const sizes = [...new Set([ours, theirs].map(({ width, height }) => `${width}x${height}`))];
  return { alike: sizes.length > 1 ? 0 : 1 - differingShare(pixelsOf(ours), pixelsOf(theirs)), sizes };
}

/** Whether an area of a PNG, given in shares of its sides, is all black. */
export async function isBlack(png: Uint8Array, [left, top, right, bottom]: Bounds): Promise<boolean> {
  const image = await loadImage(png);
  const { width, height } = image;
  const cells = scaledTo(image, GRID, [left * width, top * height, right * width, bottom * height]);
  return pixelsOf(cells).every((value, at) => at % 4 === 3 || value === 0);
}

/** Whether a screenshot shows nothing between the system's bars. */
export async function isOneColour(png: Uint8Array): Promise<boolean> {
  const image = await loadImage(png);
  const cells = pixelsOf(scaledTo(image, GRID, [0, image.height * 0.08, image.width, image.height * 0.92]));
  return cells.every((value, at) => Math.abs(value - (cells[at % 4] ?? 0)) < MIN_DIFFERENCE / 2);
}
