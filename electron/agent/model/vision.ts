import type { Action } from '../../../shared/actions/catalogue';
import { type Bounds, heightOf, widthOf } from '../../../shared/geometry';
import { isControl, type Screen } from '../../../shared/screen/model';
import type { Vision } from '../../../shared/settings';

const LONGEST_SIDE = 1024;
const FEWEST_LABELS = 3;
const POINT_ARGUMENTS = ['x', 'y', 'x1', 'y1', 'x2', 'y2'];

/** A screen as the model is shown it. Its list and its picture share one set of coordinates. */
export interface View {
  screen: Screen;
  jpeg: Uint8Array;
  scale: number;
}

function isSparse({ elements, doubtful }: Screen): boolean {
  const hasEmptyPage = elements.some(
    ({ role, index }) => role === 'web' && !elements.some(({ parent }) => parent === index),
  );
  return (
    doubtful === true ||
    hasEmptyPage ||
    !elements.some(isControl) ||
    elements.filter(({ label }) => label).length < FEWEST_LABELS
  );
}

export const wantsPicture = (mode: Vision, screen: Screen, isStuck: boolean): boolean =>
  mode === 'always' || (mode === 'fallback' && (isStuck || isSparse(screen)));

/** The picture, made small, with each element's index marked on it. */
export async function viewOf(screen: Screen, png: Uint8Array): Promise<View> {
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const { bundledFont } = await import('../../home/font');
  const scale = Math.min(1, LONGEST_SIDE / Math.max(screen.width, screen.height));
  const scaled = (bounds: Bounds): Bounds => bounds.map((side) => Math.round(side * scale)) as Bounds;
  const [, , width, height] = scaled([0, 0, screen.width, screen.height]);
  const elements = screen.elements.map((element) => ({ ...element, bounds: scaled(element.bounds) }));

  const canvas = createCanvas(width, height);
  const context = canvas.getContext('2d');
  context.imageSmoothingQuality = 'high';
  context.drawImage(await loadImage(png), 0, 0, width, height);
  context.font = bundledFont(13, 600);
  context.strokeStyle = '#e5007d';
  for (const { index, bounds } of elements.filter(({ scrollable }) => !scrollable)) {
    const [left, top] = [Math.max(0, bounds[0]), Math.max(0, bounds[1] - 6)];
    context.strokeRect(bounds[0], bounds[1], widthOf(bounds), heightOf(bounds));
    context.fillStyle = '#e5007d';
    context.fillRect(left, top, context.measureText(String(index)).width + 4, 14);
    context.fillStyle = '#fff';
    context.fillText(String(index), left + 2, top + 12);
  }
  return {
    screen: { ...screen, width, height, elements, keyboard: screen.keyboard.map(scaled) },
    jpeg: await canvas.encode('jpeg', 80),
    scale,
  };
}

/** An action whose points are in the picture's pixels, with them in the device's. */
export function onDevice(action: Action, { scale }: View): Action {
  const mapped = Object.entries(action).map(([name, value]) => [
    name,
    POINT_ARGUMENTS.includes(name) && typeof value === 'number' ? Math.round(value / scale) : value,
  ]);
  return Object.fromEntries(mapped) as Action;
}
