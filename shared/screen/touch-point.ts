import {
  areaOf,
  type Bounds,
  centreOf,
  encloses,
  holds,
  intersect,
  overlaps,
  type Point,
  subtract,
} from '../geometry';
import { type Element, type Screen, screenBounds } from './model';

const MOST_PIECES = 32;

/** Where to touch an element: its centre, unless another control lies there and would take the touch. */
export function touchPoint(element: Element, screen: Screen): Point {
  const visible = intersect(element.bounds, screenBounds(screen));
  // A dump does not state what is drawn on top, so a control around the whole element is taken as its backdrop.
  const covers = screen.elements
    .filter(({ touchable, index }) => touchable && index > element.index)
    .map(({ bounds }) => bounds)
    .filter((bounds) => overlaps(bounds, visible) && !encloses(bounds, visible));
  const centre = centreOf(visible);
  if (!covers.some((cover) => holds(cover, centre))) return centre;

  let free: Bounds[] = [visible];
  for (const cover of covers) {
    free = free
      .flatMap((piece) => subtract(piece, cover))
      .sort((a, b) => areaOf(b) - areaOf(a))
      .slice(0, MOST_PIECES);
  }
  return centreOf(free[0] ?? visible);
}
