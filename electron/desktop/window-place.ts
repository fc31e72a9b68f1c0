import type { Rectangle } from 'electron';
import { readFileSync } from 'node:fs';
import { z } from 'zod';

const FIRST_SIZE = { width: 1440, height: 900 };
const SMALLEST = { width: 1000, height: 600 };

const side = z.int().positive();
const placeSchema = z.object({ x: z.int(), y: z.int(), width: side, height: side, maximized: z.boolean() });
export type Place = z.infer<typeof placeSchema>;

/** A place that cannot be read is only forgotten. */
export function readPlace(file: string): Place | undefined {
  try {
    return placeSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

/** Brings the window wholly within a display's work area, in its middle if it has no place yet. */
export function fitted(
  place: Rectangle | undefined,
  area: Rectangle,
): Rectangle & { minWidth: number; minHeight: number } {
  const within = (value: number, least: number, most: number): number =>
    Math.round(Math.min(Math.max(value, least), most));
  const width = within((place ?? FIRST_SIZE).width, SMALLEST.width, area.width);
  const height = within((place ?? FIRST_SIZE).height, SMALLEST.height, area.height);
  const [spareWidth, spareHeight] = [area.width - width, area.height - height];
  return {
    x: area.x + within(place ? place.x - area.x : spareWidth / 2, 0, spareWidth),
    y: area.y + within(place ? place.y - area.y : spareHeight / 2, 0, spareHeight),
    width,
    height,
    minWidth: Math.min(SMALLEST.width, area.width),
    minHeight: Math.min(SMALLEST.height, area.height),
  };
}
