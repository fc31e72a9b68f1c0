import { areaOf, type Bounds, centreOf, holds, intersect, overlaps, type Point, subtract } from '../geometry';
import { descendantsOf, type Element, type Screen, screenBounds } from './model';

const MAX_PIECES = 32;

/**
 * Whether another element is drawn over this one: by the drawing order of their branches if the device reports it, else
 * the later one is on top.
 */
function aboveTest(lower: Element, { nodes }: Screen): (upper: Element) => boolean {
  const towardLower = new Map<number | null, number>();
  for (let at: number | null = lower.node; at !== null;) {
    const parent: number | null = nodes[at]?.parent ?? null;
    towardLower.set(parent, at);
    at = parent;
  }
  // For each node, how many layers its branch is above the lower one's; 0 if unknown.
  const rises: number[] = [];
  for (const { parent, layer } of nodes) {
    const rival = towardLower.get(parent);
    const theirs = rival === undefined ? undefined : nodes[rival]?.layer;
    const inherited = rival === undefined && parent !== null ? (rises[parent] ?? 0) : 0;
    rises.push(layer && theirs ? layer - theirs : inherited);
  }
  return ({ node, index }) => (rises[node] || index - lower.index) > 0;
}

/** The controls that cover an element and would receive its touch. Its own parts are among them. */
function controlsOn(element: Element, screen: Screen): Element[] {
  const isAbove = aboveTest(element, screen);
  return screen.elements.filter(
    (other) => other.touchable && overlaps(other.bounds, element.bounds) && isAbove(other),
  );
}

/** The largest piece that the covers leave, if they leave any. */
function largestFree(area: Bounds, covers: Element[]): Bounds | undefined {
  let free = [area];
  for (const { bounds } of covers) {
    if (!free.some((piece) => overlaps(piece, bounds))) continue;
    free = free
      .flatMap((piece) => subtract(piece, bounds))
      .sort((a, b) => areaOf(b) - areaOf(a))
      .slice(0, MAX_PIECES);
  }
  return free[0];
}

/** Where to touch an element: its centre, unless another control covers that point. */
export function touchPoint(element: Element, screen: Screen): Point {
  const visible = intersect(element.bounds, screenBounds(screen));
  const covers = controlsOn(element, screen);
  const centre = centreOf(visible);
  if (!covers.some(({ bounds }) => holds(bounds, centre))) return centre;
  return centreOf(
    largestFree(visible, covers) ?? largestFree(visible, strangersOn(element, screen)) ?? visible,
  );
}

function strangersOn(element: Element, screen: Screen): Element[] {
  const parts = descendantsOf([element], screen);
  return controlsOn(element, screen).filter((other) => !parts.has(other));
}

/** One of the controls that together leave nothing of this one to touch. */
export function coverOf(element: Element, screen: Screen): Element | undefined {
  // The order of a page's nodes does not say which is on top, so the browser is asked when the time comes.
  if (screen.nodes[element.node]?.ref !== undefined) return undefined;
  // The control that covers a plain text is usually the one that the text labels.
  const covers = element.touchable ? strangersOn(element, screen) : [];
  return largestFree(intersect(element.bounds, screenBounds(screen)), covers) ? undefined : covers.at(-1);
}
