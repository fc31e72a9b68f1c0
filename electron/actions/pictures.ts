const [COLUMNS, ROWS] = [60, 120];
// The status bar's clock and icons change by themselves.
const STATUS_BAR_ROWS = 6;
const SMALLEST_DIFFERENCE = 16;

/** How much of the screen differs between two PNGs, from 0 to 1. */
export async function changedShare(before: Uint8Array, after: Uint8Array): Promise<number> {
  if (Buffer.compare(before, after) === 0) return 0;
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const cellsOf = async (png: Uint8Array): Promise<Uint8ClampedArray> => {
    const context = createCanvas(COLUMNS, ROWS).getContext('2d');
    context.imageSmoothingQuality = 'high';
    context.drawImage(await loadImage(png), 0, 0, COLUMNS, ROWS);
    return context.getImageData(0, STATUS_BAR_ROWS, COLUMNS, ROWS - STATUS_BAR_ROWS).data;
  };
  const [ours, theirs] = await Promise.all([cellsOf(before), cellsOf(after)]);
  const differs = (at: number): boolean =>
    Math.abs((ours[at] ?? 0) - (theirs[at] ?? 0)) >= SMALLEST_DIFFERENCE;
  let changed = 0;
  for (let at = 0; at < ours.length; at += 4)
    if (differs(at) || differs(at + 1) || differs(at + 2)) changed++;
  return changed / (ours.length / 4);
}
