import { formatSelector, type Selector, states } from '../flows/selector';
import { type Bounds, heightOf, isSliver, overlaps, widthOf } from '../geometry';
import { type Element, type Screen, screenBounds, shortId, type UiNode } from '../screen/model';
import { has } from '../screen/node-traits';
import { namesSecret, originalOf } from '../screen/originals';
import { comparable, containsPhrase, quoted } from '../text';
import { nodeMatcher, wordsOn } from './screen-patterns';
import { closestTo } from './similarity';

const LONG_TEXT = 200;

const OWN_FACTS = ['text', 'id', 'css', 'width', 'height', 'traits', ...states] as const;

const sides = {
  below: (own: Bounds, other: Bounds) => own[1] > other[1],
  above: (own: Bounds, other: Bounds) => own[1] < other[1],
  leftOf: (own: Bounds, other: Bounds) => own[0] < other[0],
  rightOf: (own: Bounds, other: Bounds) => own[0] > other[0],
};
const traits = {
  text: (node: UiNode) => node.text !== '',
  'long-text': (node: UiNode) => node.text.length > LONG_TEXT,
  square: ({ bounds }: UiNode) => Math.abs(1 - widthOf(bounds) / heightOf(bounds)) < 0.03,
};

/** Nearest first. */
export function nodesAbove(node: UiNode, { nodes }: Screen): UiNode[] {
  const above: UiNode[] = [];
  for (let parent = nodes[node.parent ?? -1]; parent; parent = nodes[parent.parent ?? -1]) above.push(parent);
  return above;
}

function ancestorsOfAll(found: UiNode[], { nodes }: Screen): Set<UiNode> {
  const above = new Set<UiNode>();
  for (const node of found) {
    for (let at = nodes[node.parent ?? -1]; at && !above.has(at); at = nodes[at.parent ?? -1]) above.add(at);
  }
  return above;
}

/** The holder itself too, which is where Flutter and React Native merge labels. */
function nodesWithin(holder: UiNode | undefined, { nodes }: Screen): Set<UiNode> {
  const below = new Set<UiNode>(holder && [holder]);
  for (const node of nodes) {
    const parent = nodes[node.parent ?? -1];
    if (parent && below.has(parent)) below.add(node);
  }
  return below;
}

/** As in Maestro, a node counts if a tenth of it is on the screen, or if it contains one that does. */
function visibleNodes(screen: Screen): UiNode[] {
  const shown = new Set(screen.nodes.filter(({ bounds }) => !isSliver(bounds, screenBounds(screen))));
  const holders = ancestorsOfAll([...shown], screen);
  return screen.nodes.filter(
    (node) => shown.has(node) || (holders.has(node) && overlaps(node.bounds, screenBounds(screen))),
  );
}

export const topLeftFirst = (a: UiNode, b: UiNode): number =>
  a.bounds[1] - b.bounds[1] || a.bounds[0] - b.bounds[0];

/** The nodes that a selector names, the one to act on first. */
export function matchesOf(selector: Selector, screen: Screen, scope = visibleNodes(screen)): UiNode[] {
  const { text, id, css, index, childOf, containsChild, containsDescendants = [] } = selector;
  const fitsText = text === undefined ? undefined : nodeMatcher({ of: 'text', pattern: text }, screen);
  const fitsId = id === undefined ? undefined : nodeMatcher({ of: 'id', pattern: id }, screen);
  const inside = childOf && nodesWithin(matchesOf(childOf, screen, scope)[0], screen);
  const among = inside ? scope.filter((node) => inside.has(node)) : scope;
  const others = (inner: Selector): UiNode[] => matchesOf(inner, screen, among);
  let found = among.filter(
    (node) =>
      (!fitsText || fitsText(node)) &&
      (!fitsId || fitsId(node)) &&
      (css === undefined || node.css?.includes(css)) &&
      hasFacts(node, selector, screen),
  );
  // If a row repeats its title's text, the title is the match.
  if (OWN_FACTS.some((key) => selector[key] !== undefined)) {
    const outer = ancestorsOfAll(found, screen);
    found = found.filter((node) => !outer.has(node));
  }
  if (containsChild) {
    const parents = new Set(others(containsChild).map(({ parent }) => screen.nodes[parent ?? -1]));
    found = found.filter((node) => parents.has(node));
  }
  for (const inner of containsDescendants) {
    const holders = ancestorsOfAll(others(inner), screen);
    found = found.filter((node) => holders.has(node));
  }
  // Matches keep the order of the tree, however far they are from the anchor.
  for (const side of Object.keys(sides) as (keyof typeof sides)[]) {
    const anchors = selector[side] && others(selector[side]);
    if (anchors)
      found = found.filter(({ bounds }) => anchors.some((anchor) => sides[side](bounds, anchor.bounds)));
  }
  if (index === undefined)
    return found.sort((a, b) => Number(has(b, 'clickable')) - Number(has(a, 'clickable')));
  const picked = found.sort(topLeftFirst).at(index);
  return picked ? [picked] : [];
}

function hasFacts(node: UiNode, selector: Selector, { scale = 1 }: Screen): boolean {
  const { tolerance = 0 } = selector;
  const is = (wanted: boolean | undefined, actual: boolean): boolean =>
    wanted === undefined || wanted === actual;
  const near = (wanted: number | undefined, actual: number): boolean =>
    wanted === undefined || Math.abs(wanted - Math.round(actual / scale)) <= tolerance;
  return (
    is(selector.enabled, !has(node, 'disabled')) &&
    (['checked', 'focused', 'selected'] as const).every((state) => is(selector[state], has(node, state))) &&
    near(selector.width, widthOf(node.bounds)) &&
    near(selector.height, heightOf(node.bounds)) &&
    (selector.traits ?? []).every((trait) => traits[trait](node))
  );
}

/** DroidClaw's way: the exact text, the shortest text that contains it, a hint, then an id. */
export function matchByWords(words: string, screen: Screen): UiNode | undefined {
  const wanted = comparable(words);
  const nodes = visibleNodes(screen);
  const shown = (node: UiNode): UiNode => (namesSecret(words) ? node : originalOf(node));
  const labelOf = (node: UiNode): string => comparable(shown(node).text || shown(node).description);
  const holding = nodes.filter((node) => labelOf(node).includes(wanted));
  return (
    holding.sort(
      (a, b) =>
        labelOf(a).length - labelOf(b).length || Number(has(b, 'clickable')) - Number(has(a, 'clickable')),
    )[0] ??
    nodes.find(({ hint }) => comparable(hint).includes(wanted)) ??
    nodes.find(({ id }) => shortId(id).toLowerCase().includes(wanted))
  );
}

const elementsByNode = new WeakMap<Screen, Map<UiNode | undefined, Element>>();

/** The element that a node is, or that its text is folded into. */
export function elementOf(node: UiNode, screen: Screen): Element | undefined {
  const byNode =
    elementsByNode.get(screen) ?? new Map(screen.elements.map((each) => [screen.nodes[each.node], each]));
  elementsByNode.set(screen, byNode);
  const owner = nodesAbove(node, screen).flatMap((above) => byNode.get(above) ?? [])[0];
  return (
    byNode.get(node) ?? (wordsOn(node).some((words) => owner?.texts.includes(words)) ? owner : undefined)
  );
}

/** What came closest to a selector that matches nothing, as a sentence. */
export function formatClosest({ text, id, ...rest }: Selector, screens: Screen[]): string {
  const isThere = (selector: Selector): boolean =>
    screens.some((screen) => matchesOf(selector, screen).length > 0);
  const parts = [text === undefined ? [] : { text }, id === undefined ? [] : { id }].flat();
  const there = [...(Object.keys(rest).length > 0 && parts.length > 0 ? [{ text, id }] : []), ...parts].find(
    isThere,
  );
  if (there) return `There is ${formatSelector(there)}, but it does not fit the rest of the selector.`;
  const nodes = screens.flatMap(visibleNodes);
  const names = text === undefined ? nodes.map((node) => shortId(node.id)) : nodes.flatMap(wordsOn);
  const closest = closestTo(text ?? shortId(id ?? ''), names, 0.01);
  const front = `${screens.at(-1)?.app || 'No app'} is in front`;
  if (closest === undefined) return `${front}, and nothing on it is similar.`;
  const advice =
    text !== undefined && containsPhrase(closest, text)
      ? ' A text must match completely; add .* for the rest.'
      : '';
  return `The closest is ${text === undefined ? 'the id ' : ''}${quoted(closest)}, and ${front}.${advice}`;
}
