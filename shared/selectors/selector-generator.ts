import type { Selector } from '../flows/selector';
import { overlaps, type Point } from '../geometry';
import { type Element, type Screen, shortId } from '../screen/model';
import { touchPoint } from '../screen/touch-point';
import { placesOf } from './anchors';
import { asPattern } from './literals';
import { elementOf, matchesOf, topLeftFirst } from './match';

const MAX_SELECTORS = 5;

/** A field's value changes, so it is not a name. */
export const namesOf = (element: Element): string[] => element.texts.filter((text) => text !== element.value);

export function leadsTo(
  selector: Selector,
  element: Element,
  screen: Screen,
  { alone = true } = {},
): boolean {
  const found = matchesOf(selector, screen).map((node) => elementOf(node, screen));
  return found[0] === element && (!alone || found.every((each) => each === element));
}

function* candidatesFor(element: Element, screen: Screen): Generator<Selector> {
  const ids = element.id ? [{ id: asPattern(shortId(element.id)) }] : [];
  const texts = namesOf(element).map((text) => ({ text: asPattern(text) }));
  const row = element.caption === undefined ? undefined : { text: asPattern(element.caption) };
  const node = screen.nodes[element.node];
  // A list's rows share their ids, and a list with one row today may have more later.
  const inRow = element.role !== 'field' && screen.elements[(element.parent ?? 0) - 1]?.touchable === true;
  const isRow = node?.text === '' && node.description === '' && element.role !== 'field';
  const own = isRow ? [...texts, ...ids] : [...ids, ...texts];
  const byRow = row ? own.map((name) => ({ ...name, childOf: { containsDescendants: [row] } })) : [];
  const alone = [...own, ...ids.flatMap((id) => texts.map((text) => ({ ...id, ...text })))];
  for (const selector of inRow ? [...byRow, ...alone] : [...alone, ...byRow])
    if (leadsTo(selector, element, screen)) yield selector;
  for (const selectors of [byAnchors(own, element, screen), byIndex(own, element, screen)])
    for (const selector of selectors)
      if (leadsTo(selector, element, screen, { alone: false })) yield selector;
}

/** Selectors that name the element by a text near it. They also serve an element that has no name of its own. */
function* byAnchors(own: Selector[], element: Element, screen: Screen): Generator<Selector> {
  const node = screen.nodes[element.node];
  if (!node) return;
  // A checkbox or an icon is square, which tells it from the texts around it.
  const names: Selector[] = own.length > 0 ? own : [{ traits: ['square'] }, {}];
  for (const place of placesOf(node, screen)) yield* names.map((name) => ({ ...name, ...place }));
}

function* byIndex(own: Selector[], element: Element, screen: Screen): Generator<Selector> {
  for (const name of own) {
    const matches = matchesOf(name, screen).sort(topLeftFirst);
    const index = matches.findIndex(
      (node) => overlaps(node.bounds, element.bounds) && elementOf(node, screen) === element,
    );
    if (index >= 0) yield { ...name, index };
  }
}

/**
 * Selectors that lead to the element, the most stable first: its id, a text, both, its row, a text near it, then its
 * index among similar elements. Empty if only a point can name it.
 */
export function selectorsFor(element: Element, screen: Screen, most = MAX_SELECTORS): Selector[] {
  const found = new Map<string, Selector>();
  for (const selector of candidatesFor(element, screen))
    if (found.set(JSON.stringify(selector), selector).size === most) break;
  return [...found.values()];
}

export const selectorFor = (element: Element, screen: Screen): Selector | undefined =>
  selectorsFor(element, screen, 1)[0];

/** A selector for the same element with further facts. Added to an ambiguous one, they could select another element. */
export function withFacts(selector: Selector, facts: Selector, screen: Screen): Selector {
  const isUnique = selector.index === undefined && matchesOf(selector, screen).length <= 1;
  return isUnique ? { ...selector, ...facts } : { ...facts, childOf: selector };
}

export const sharesOf = ({ x, y }: Point, { width, height }: Screen): string =>
  `${Math.round((x * 100) / width)}%,${Math.round((y * 100) / height)}%`;

export const pointOf = (element: Element, screen: Screen): string =>
  sharesOf(touchPoint(element, screen), screen);
