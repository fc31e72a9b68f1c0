import { areaOf, type Bounds, centreOf, holds, intersect, overlaps, type Point, subtract } from '../geometry';
import { ancestorsOf, type Element, type Screen, screenBounds } from './model';

const MOST_PIECES = 32;

/** By the drawing order of the branches that they are on, where the device tells it; else the later is on top. */
function isAbove(upper: Element, lower: Element, { nodes }: Screen): boolean {
  const pathTo = ({ node }: Element): number[] => {
    const path: number[] = [];
    for (let at: number | null = node; at !== null; at = nodes[at]?.parent ?? null) path.push(at);
    return path.reverse();
  };
  const paths = [pathTo(upper), pathTo(lower)] as const;
  const fork = paths[0].findIndex((position, depth) => position !== paths[1][depth]);
  const [ours, theirs] = paths.map((path) => nodes[path[fork] ?? -1]?.layer);
  return ours && theirs && ours !== theirs ? ours > theirs : upper.index > lower.index;
}

/** The controls that lie on an element and would take a touch meant for it. Its own parts are among them. */
function controlsOn(element: Element, screen: Screen): Element[] {
  return screen.elements.filter(
    (other) => other.touchable && overlaps(other.bounds, element.bounds) && isAbove(other, element, screen),
  );
}

/** The largest piece that the covers leave, if they leave any. */
function largestFree(area: Bounds, covers: Element[]): Bounds | undefined {
  let free = [area];
  for (const { bounds } of covers) {
    free = free
      .flatMap((piece) => subtract(piece, bounds))
      .sort((a, b) => areaOf(b) - areaOf(a))
      .slice(0, MOST_PIECES);
  }
  return free[0];
}

/** Where to touch an element: its centre, unless another control lies there and would take the touch. */
export function touchPoint(element: Element, screen: Screen): Point {
  const visible = intersect(element.bounds, screenBounds(screen));
  const covers = controlsOn(element, screen);
  const centre = centreOf(visible);
  if (!covers.some(({ bounds }) => holds(bounds, centre))) return centre;
  return centreOf(
    largestFree(visible, covers) ?? largestFree(visible, strangersOn(element, screen)) ?? visible,
  );
}

const strangersOn = (element: Element, screen: Screen): Element[] =>
  controlsOn(element, screen).filter((other) => !ancestorsOf(other, screen).includes(element));

/** One of the controls that together leave nothing of this one to touch. */
export function coverOf(element: Element, screen: Screen): Element | undefined {
  // The control that lies on a plain text is usually the one that the text labels.
  const covers = element.touchable ? strangersOn(element, screen) : [];
  return largestFree(intersect(element.bounds, screenBounds(screen)), covers) ? undefined : covers.at(-1);
}
