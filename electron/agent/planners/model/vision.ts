import type { Bounds } from '#shared/geometry';
import { isControl, type Screen } from '#shared/screen/model';
import type { Vision } from '#shared/settings';
import { imageWorker } from '../../../images/image-worker';

const MAX_SIDE = 1024;
const MIN_LABELS = 3;

/** A screen as the model is shown it. Its list and its screenshot share one set of coordinates. */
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
    elements.filter(({ label }) => label).length < MIN_LABELS
  );
}

/** A control that holds other elements is named by them. */
const hasUnnamedControl = ({ elements }: Screen): boolean =>
  elements.some(
    (element) =>
      isControl(element) &&
      !(element.label || element.caption || element.id) &&
      !elements.some(({ parent }) => parent === element.index),
  );

/** `isNeeded` is for a model that asked to see, or is stuck. */
export const wantsImage = (mode: Vision, screen: Screen, isNeeded: boolean): boolean =>
  mode === 'always' || (mode === 'fallback' && (isNeeded || isSparse(screen) || hasUnnamedControl(screen)));

/** The screenshot, made small, with each element's index marked on it. */
export async function viewOf(screen: Screen, png: Uint8Array): Promise<View> {
  const scale = Math.min(1, MAX_SIDE / Math.max(screen.width, screen.height));
  const scaled = (bounds: Bounds): Bounds => bounds.map((side) => Math.round(side * scale)) as Bounds;
  const [, , width, height] = scaled([0, 0, screen.width, screen.height]);
  const elements = screen.elements.map((element) => ({ ...element, bounds: scaled(element.bounds) }));
  const marks = elements.flatMap(({ index, bounds, scrollable }) => (scrollable ? [] : { index, bounds }));
  return {
    screen: { ...screen, width, height, elements, keyboard: screen.keyboard.map(scaled) },
    jpeg: await imageWorker.call('numbered', png, { width, height }, marks),
    scale,
  };
}
