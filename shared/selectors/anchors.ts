import type { Selector } from '../flows/selector';
import { type Bounds, centreOf, encloses } from '../geometry';
import type { Screen, UiNode } from '../screen/model';
import { has } from '../screen/node-traits';
import { isSystemUi } from '../screen/android';
import { asPattern } from './literals';
import { nodesAbove } from './match';

const MAX_ANCHORS = 3;
/** How many levels above a text its container may be. */
const MAX_LEVELS = 3;

const isSameRow = (a: Bounds, b: Bounds): boolean => a[1] < b[3] && b[1] < a[3];

/** A side alone matches in every row, so the nearest top edge above or below the text's own picks its row. */
function positionsOf(target: Bounds, text: Bounds, anchor: Selector): Selector[] {
  const vertical = target[1] < text[1] ? { above: anchor, index: -1 } : { below: anchor, index: 0 };
  if (!isSameRow(target, text)) return [vertical];
  const horizontal = target[0] < text[0] ? { leftOf: anchor } : { rightOf: anchor };
  return [{ ...horizontal, ...vertical }, horizontal];
}

/** Where a node is, as parts of a selector that refer to a text: one in its row first, then the nearest. */
export function placesOf(target: UiNode, screen: Screen): Selector[] {
  const centre = centreOf(target.bounds);
  const above = nodesAbove(target, screen);
  const distanceTo = ({ bounds }: UiNode): number => {
    const { x, y } = centreOf(bounds);
    return Math.hypot(x - centre.x, y - centre.y) + (isSameRow(bounds, target.bounds) ? 0 : screen.width);
  };
  // A field's value changes, and a text without letters is usually a price, a count or a time.
  const isLabel = (node: UiNode): boolean =>
    !has(node, 'editable') &&
    !isSystemUi(node) &&
    /\p{L}/u.test(node.text || node.description) &&
    !encloses(target.bounds, node.bounds) &&
    !above.includes(node);
  return screen.nodes
    .filter(isLabel)
    .sort((a, b) => distanceTo(a) - distanceTo(b))
    .slice(0, MAX_ANCHORS)
    .flatMap((node) => {
      const anchor = { text: asPattern(node.text || node.description) };
      const levels = nodesAbove(node, screen).findIndex((each) => above.includes(each)) + 1;
      let container: Selector = anchor;
      for (let level = 0; level < levels; level++) container = { containsChild: container };
      const positions = positionsOf(target.bounds, node.bounds, anchor);
      // The root contains everything.
      if (levels === 0 || levels > MAX_LEVELS || nodesAbove(node, screen)[levels - 1]?.parent === null)
        return positions;
      const inside = { childOf: container };
      return [
        inside,
        ...[...positions].reverse().map((position) => ({ ...inside, ...position })),
        ...positions,
      ];
    });
}
