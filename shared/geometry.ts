import { z } from 'zod';

export const boundsSchema = z.tuple([z.number(), z.number(), z.number(), z.number()]);
/** Left, top, right, bottom, in pixels of the screen as it is now rotated. */
export type Bounds = z.infer<typeof boundsSchema>;

export const pointSchema = z.object({ x: z.number(), y: z.number() });
export type Point = z.infer<typeof pointSchema>;

export const widthOf = (bounds: Bounds): number => Math.max(0, bounds[2] - bounds[0]);
export const heightOf = (bounds: Bounds): number => Math.max(0, bounds[3] - bounds[1]);
export const areaOf = (bounds: Bounds): number => widthOf(bounds) * heightOf(bounds);

export function centreOf([left, top, right, bottom]: Bounds): Point {
  return { x: Math.floor((left + right) / 2), y: Math.floor((top + bottom) / 2) };
}

/** About what a fingertip covers. */
export const around = ({ x, y }: Point): Bounds => [x - 40, y - 40, x + 40, y + 40];

export function intersect(a: Bounds, b: Bounds): Bounds {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

export const overlaps = (a: Bounds, b: Bounds): boolean =>
  Math.min(a[2], b[2]) > Math.max(a[0], b[0]) && Math.min(a[3], b[3]) > Math.max(a[1], b[1]);

export function encloses(outer: Bounds, inner: Bounds): boolean {
  return outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];
}

export function holds([left, top, right, bottom]: Bounds, { x, y }: Point): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

/** What is left of `bounds` around `cover`, as strips that may overlap each other. */
export function subtract(bounds: Bounds, cover: Bounds): Bounds[] {
  if (!overlaps(bounds, cover)) return [bounds];
  const [left, top, right, bottom] = bounds;
  const strips: Bounds[] = [
    [left, top, cover[0], bottom],
    [cover[2], top, right, bottom],
    [left, top, right, cover[1]],
    [left, cover[3], right, bottom],
  ];
  return strips.filter((strip) => areaOf(strip) > 0);
}

/** Whether less than a tenth of it is in the area. */
export const isSliver = (bounds: Bounds, area: Bounds): boolean =>
  !overlaps(bounds, area) || areaOf(intersect(bounds, area)) * 10 < areaOf(bounds);
