import type { Bounds } from '../../shared/geometry';
import { painter } from '../pictures/painter';

/** How much of the screen differs between two PNGs, from 0 to 1. */
export const changedShare = async (before: Uint8Array, after: Uint8Array): Promise<number> =>
  Buffer.compare(before, after) === 0 ? 0 : painter.call('changedShare', before, after);

export const cropped = (png: Uint8Array, area: Bounds): Promise<Uint8Array> =>
  painter.call('cropped', png, area);

/** The share of pixels that are alike, which is 0 for pictures of different sizes, and those sizes. */
export const compared = (
  ...pictures: [Uint8Array, Uint8Array]
): Promise<{ alike: number; sizes: string[] }> => painter.call('compared', ...pictures);
