import { type Selector, selectorInWords } from '../../shared/flows/selector';
import { type Bounds, centreOf, heightOf, overlaps, widthOf } from '../../shared/geometry';
import { type Element, type Screen, screenBounds, shortId, type UiNode } from '../../shared/screen/model';
import { has } from '../../shared/screen/node-traits';
import { comparable, containsPhrase, quoted } from '../../shared/words';
import { inTime } from './patterns';
import { nodeMatcher, wordsOn } from './screen-patterns';
import { closestTo } from './similarity';

const LONG_TEXT = 200;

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

function nodesBelow(holder: UiNode | undefined, { nodes }: Screen): Set<UiNode> {
  const below = new Set<UiNode>();
  for (const node of nodes) {
    const parent = nodes[node.parent ?? -1];
    if (parent && (parent === holder || below.has(parent))) below.add(node);
  }
  return below;
}

const visibleNodes = (screen: Screen): UiNode[] =>
  screen.nodes.filter(({ bounds }) => overlaps(bounds, screenBounds(screen)));

/** The nodes that a selector names, the one to act on first. */
export const matchesOf = (selector: Selector, screen: Screen): UiNode[] =>
  inTime(() => matching(selector, screen));

function matching(selector: Selector, screen: Screen): UiNode[] {
  const { text, id, index, childOf, containsChild, containsDescendants = [] } = selector;
  const fitsText = text === undefined ? undefined : nodeMatcher({ of: 'text', pattern: text }, screen);
  const fitsId = id === undefined ? undefined : nodeMatcher({ of: 'id', pattern: id }, screen);
  let found = visibleNodes(screen).filter(
    (node) => (!fitsText || fitsText(node)) && (!fitsId || fitsId(node)) && hasFacts(node, selector),
  );
  if (childOf) {
    const inside = nodesBelow(matching(childOf, screen)[0], screen);
    found = found.filter((node) => inside.has(node));
  }
  if (containsChild) {
    const parents = new Set(matching(containsChild, screen).map(({ parent }) => screen.nodes[parent ?? -1]));
    found = found.filter((node) => parents.has(node));
  }
  for (const inner of containsDescendants) {
    const holders = ancestorsOfAll(matching(inner, screen), screen);
    found = found.filter((node) => holders.has(node));
  }
  // A row that repeats its title's words gives way to the title.
  if (fitsText ?? fitsId) {
    const outer = ancestorsOfAll(found, screen);
    found = found.filter((node) => !outer.has(node));
  }
  for (const side of Object.keys(sides) as (keyof typeof sides)[]) {
    if (selector[side]) found = nearestFirst(found, matching(selector[side], screen), sides[side]);
  }
  if (index === undefined)
    return found.sort((a, b) => Number(has(b, 'clickable')) - Number(has(a, 'clickable')));
  const picked = found.sort((a, b) => a.bounds[1] - b.bounds[1] || a.bounds[0] - b.bounds[0]).at(index);
  return picked ? [picked] : [];
}

function hasFacts(node: UiNode, selector: Selector): boolean {
  const { tolerance = 0 } = selector;
  const is = (wanted: boolean | undefined, actual: boolean): boolean =>
    wanted === undefined || wanted === actual;
  const near = (wanted: number | undefined, actual: number): boolean =>
    wanted === undefined || Math.abs(wanted - actual) <= tolerance;
  return (
    is(selector.enabled, !has(node, 'disabled')) &&
    (['checked', 'focused', 'selected'] as const).every((state) => is(selector[state], has(node, state))) &&
    near(selector.width, widthOf(node.bounds)) &&
    near(selector.height, heightOf(node.bounds)) &&
    (selector.traits ?? []).every((trait) => traits[trait](node))
  );
}

function nearestFirst(
  nodes: UiNode[],
  anchors: UiNode[],
  liesSo: (own: Bounds, other: Bounds) => boolean,
): UiNode[] {
  const gap = ({ bounds }: UiNode): number =>
    anchors.reduce((least, anchor) => {
      const [a, b] = [centreOf(bounds), centreOf(anchor.bounds)];
      return liesSo(bounds, anchor.bounds) ? Math.min(least, Math.hypot(a.x - b.x, a.y - b.y)) : least;
    }, Infinity);
  return nodes
    .map((node) => ({ node, gap: gap(node) }))
    .filter((each) => each.gap < Infinity)
    .sort((a, b) => a.gap - b.gap)
    .map(({ node }) => node);
}

/** DroidClaw's way: the exact text, the shortest text that holds it, a hint, then an id. */
export function matchByWords(words: string, screen: Screen): UiNode | undefined {
  const wanted = comparable(words);
  const nodes = visibleNodes(screen);
  const labelOf = (node: UiNode): string => comparable(node.text || node.description);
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

/** The element that a node is, or that its text is folded into. */
export function elementOf(node: UiNode, screen: Screen): Element | undefined {
  const byNode = new Map(screen.elements.map((element) => [screen.nodes[element.node], element]));
  const owner = nodesAbove(node, screen).flatMap((above) => byNode.get(above) ?? [])[0];
  return (
    byNode.get(node) ?? (wordsOn(node).some((words) => owner?.texts.includes(words)) ? owner : undefined)
  );
}

/** What came closest to a selector that matches nothing, as a sentence. */
export function closestInWords({ text, id, ...rest }: Selector, screens: Screen[]): string {
  const isThere = (selector: Selector): boolean =>
    screens.some((screen) => matchesOf(selector, screen).length > 0);
  const parts = [text === undefined ? [] : { text }, id === undefined ? [] : { id }].flat();
  const there = [...(Object.keys(rest).length > 0 && parts.length > 0 ? [{ text, id }] : []), ...parts].find(
    isThere,
  );
  if (there) return `There is ${selectorInWords(there)}, but it does not fit the rest of the selector.`;
  const nodes = screens.flatMap(visibleNodes);
  const names = text === undefined ? nodes.map((node) => shortId(node.id)) : nodes.flatMap(wordsOn);
  const closest = closestTo(text ?? shortId(id ?? ''), names, 0.01);
  const front = `${screens.at(-1)?.app || 'No app'} is in front`;
  if (closest === undefined) return `${front}, and nothing on it is alike.`;
  const advice =
    text !== undefined && containsPhrase(closest, text)
      ? ' A text must match whole; add .* for the rest.'
      : '';
  return `The closest is ${text === undefined ? 'the id ' : ''}${quoted(closest)}, and ${front}.${advice}`;
}
