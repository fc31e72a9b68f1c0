import type { PixelDifference } from '#shared/compare/screens';
import { heightOf, widthOf } from '#shared/geometry';
import { type Frame, type Screen, screenBounds } from '#shared/screen/model';
import { imageWorker } from './image-worker';

/** How much of the screen differs between two PNGs, from 0 to 1. */
export const changedShare = async (before: Uint8Array, after: Uint8Array): Promise<number> =>
  Buffer.compare(before, after) === 0 ? 0 : imageWorker.call('changedShare', before, after);

/** Whether the screenshot is black where the front window is. The bars and the keyboard are left out. */
export function isBlack(png: Uint8Array, screen: Screen): Promise<boolean> {
  const bounds = screen.nodes.findLast(({ parent }) => parent === null)?.bounds ?? screenBounds(screen);
  const x = (share: number): number => (bounds[0] + widthOf(bounds) * share) / screen.width;
  const y = (share: number): number => (bounds[1] + heightOf(bounds) * share) / screen.height;
  // A screenshot that cannot be decoded shows nothing either.
  return imageWorker.call('isBlack', png, [x(0.1), y(0.12), x(0.9), y(0.4)]).catch(() => true);
}

/** Where two screenshots differ, apart from what changes by itself. `draw` adds an image of the difference. */
export const pixelDifference = (a: Frame, b: Frame, { draw = false } = {}): Promise<PixelDifference> =>
  imageWorker.call('pixelDifference', a, b, draw);
