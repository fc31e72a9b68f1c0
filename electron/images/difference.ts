import { type Canvas, createCanvas, ImageData } from '@napi-rs/canvas';
import { setImmediate as breathe } from 'node:timers/promises';
import pixelmatch from 'pixelmatch';
import { isCursor, movingAreas, type PixelDifference, sameSize } from '#shared/compare/screens';
import { type Bounds, heightOf, intersect, widthOf } from '#shared/geometry';
import type { Frame } from '#shared/screen/model';
import { canvasOf } from './edits';

const MAX_PIXELS = 20e6;
/** Pixels that differ in neighbouring cells of this size make one area. */
const CELL = 16;
const BAND = CELL * 8;

/** An imported run may contain anything, so the size in the PNG's header is read before the screenshot is. */
async function opened(png: Uint8Array | undefined): Promise<Canvas | undefined> {
  if (!png || png.length < 24) return undefined;
  const header = Buffer.from(png.subarray(0, 24));
  const fits =
    header.toString('latin1', 12, 16) === 'IHDR' &&
    header.readUInt32BE(16) * header.readUInt32BE(20) <= MAX_PIXELS;
  return fits ? canvasOf(png).catch(() => undefined) : undefined;
}

export async function pixelDifference(a: Frame, b: Frame, draw: boolean): Promise<PixelDifference> {
  const nothing = { share: 0, areas: [] };
  if (!sameSize(a.screen, b.screen)) return { ...nothing, gap: 'other size' };
  const [ours, theirs] = await Promise.all([opened(a.image), opened(b.image)]);
  if (!ours || !theirs) return { ...nothing, gap: 'no picture' };
  const { width, height } = ours;
  if (theirs.width !== width || theirs.height !== height) return { ...nothing, gap: 'other size' };

  // A screenshot need not have the size that touches are given in.
  const scale = width / (a.screen.width || width);
  const scaled = (bounds: Bounds, by: number): Bounds =>
    bounds.map((side) => Math.round(side * by)) as Bounds;
  const ignored = movingAreas(a.screen, b.screen).map((area) => scaled(area, scale));
  const marks = await marksOf(ours, theirs, ignored);
  const spots = (marks ? spotsIn(marks, width) : []).filter(({ bounds }) =>
    [a, b].every(({ screen }) => !isCursor(scaled(bounds, 1 / scale), screen)),
  );
  return {
    share: spots.reduce((sum, { pixels }) => sum + pixels, 0) / (width * height),
    areas: spots.map(({ bounds }) => scaled(bounds, 1 / scale)),
    image: draw ? await drawn(ours, marks, spots) : undefined,
  };
}

/** Transparent but for the pixels that differ, or nothing if none do. Band by band, to let other work in. */
async function marksOf(
  ours: Canvas,
  theirs: Canvas,
  ignored: Bounds[],
): Promise<Uint8ClampedArray | undefined> {
  const { width, height } = ours;
  const [left, right] = [ours, theirs].map((canvas) => {
    const context = canvas.getContext('2d');
    context.fillStyle = '#808080';
    for (const area of ignored) context.fillRect(area[0], area[1], widthOf(area), heightOf(area));
    return canvas.data();
  }) as [Buffer, Buffer];
  let marks: Uint8ClampedArray | undefined;
  for (let top = 0; top < height; top += BAND) {
    const rows = Math.min(BAND, height - top);
    const range = [top * width * 4, (top + rows) * width * 4] as const;
    const [here, there] = [left.subarray(...range), right.subarray(...range)];
    if (here.equals(there)) continue;
    marks ??= new Uint8ClampedArray(left.length);
    pixelmatch(here, there, marks.subarray(...range), width, rows, { diffMask: true });
    await breathe();
  }
  return marks;
}

interface Spot {
  bounds: Bounds;
  pixels: number;
}

function spotsIn(marks: Uint8ClampedArray, width: number): Spot[] {
  // One spare column, so that a cell at the right edge has no neighbour at the left.
  const columns = Math.ceil(width / CELL) + 1;
  const cells = new Map<number, number>();
  for (let pixel = 0; pixel < marks.length / 4; pixel++) {
    if (marks[pixel * 4 + 3] === 0) continue;
    const cell = Math.floor(pixel / width / CELL) * columns + Math.floor((pixel % width) / CELL);
    cells.set(cell, (cells.get(cell) ?? 0) + 1);
  }
  const around = [-columns, 0, columns].flatMap((row) => [row - 1, row, row + 1]);
  const spots: Spot[] = [];
  for (const first of cells.keys()) {
    let [left, top, right, bottom, pixels] = [Infinity, Infinity, 0, 0, 0];
    const reached = new Set([first]);
    for (const cell of reached) {
      const [x, y] = [(cell % columns) * CELL, Math.floor(cell / columns) * CELL];
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + CELL), Math.max(bottom, y + CELL)];
      pixels += cells.get(cell) ?? 0;
      cells.delete(cell);
      for (const offset of around) if (cells.has(cell + offset)) reached.add(cell + offset);
    }
    spots.push({
      bounds: intersect([left, top, right, bottom], [0, 0, width, marks.length / 4 / width]),
      pixels,
    });
  }
  return spots;
}

async function drawn(
  canvas: Canvas,
  marks: Uint8ClampedArray | undefined,
  spots: Spot[],
): Promise<Uint8Array> {
  const { width, height } = canvas;
  const context = canvas.getContext('2d');
  context.fillStyle = '#ffffffcc';
  context.fillRect(0, 0, width, height);
  if (marks && spots.length > 0) {
    const layer = createCanvas(width, height);
    layer.getContext('2d').putImageData(new ImageData(marks, width, height), 0, 0);
    for (const { bounds } of spots) context.rect(bounds[0], bounds[1], widthOf(bounds), heightOf(bounds));
    context.clip();
    context.drawImage(layer, 0, 0);
  }
  return canvas.encode('png');
}
