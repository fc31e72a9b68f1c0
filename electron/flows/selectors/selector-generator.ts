import type { Selector } from '#shared/flows/selector';
import { centreOf, type Point } from '#shared/geometry';
import { type Element, type Screen, shortId } from '#shared/screen/model';
import { touchPoint } from '#shared/screen/touch-point';
import { escapeRegExp, oneLine, shorten } from '#shared/text';
import { elementOf, matchesOf } from './match';

const MAX_NAME_LENGTH = 80;

/** Keeps text from being read as an expression. A secret's reference is meant as one. */
export const asLiteral = (text: string): string => text.replace(/\$\{(?!secret\.\w+\})/g, '\\${');

/** Text also matches literally, so it is escaped only where it could match much else. */
export function asPattern(text: string): string {
  const flat = text.replaceAll('\n', ' ');
  if (flat.length > MAX_NAME_LENGTH)
    return `${escapeRegExp(shorten(flat, MAX_NAME_LENGTH / 2).slice(0, -1))}.*`;
  return /[*+?|]|\$\{(?!secret)/.test(flat) ? escapeRegExp(flat) : flat;
}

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

/**
 * The most stable selector that matches only this element: its id, a text, both, its row, then its index among similar
 * elements.
 */
export function selectorFor(element: Element, screen: Screen): Selector | undefined {
  const ids = element.id ? [{ id: asPattern(shortId(element.id)) }] : [];
  const texts = namesOf(element).map((text) => ({ text: asPattern(text) }));
  const row = element.caption === undefined ? undefined : { text: asPattern(element.caption) };
  // A list's rows share their ids, and a list with one row today may have more later.
  const inRow = element.role !== 'field' && screen.elements[(element.parent ?? 0) - 1]?.touchable === true;
  const isRow =
    screen.nodes[element.node]?.text === '' &&
    texts.length > 0 &&
    element.role !== 'field' &&
    screen.nodes[element.node]?.description === '';
  const own = isRow ? [...texts, ...ids] : [...ids, ...texts];
  const byRow = row ? own.map((name) => ({ ...name, childOf: { containsDescendants: [row] } })) : [];
  const alone = [...own, ...ids.flatMap((id) => texts.map((text) => ({ ...id, ...text })))];
  const unique = (inRow ? [...byRow, ...alone] : [...alone, ...byRow]).find((selector) =>
    leadsTo(selector, element, screen),
  );
  if (unique) return unique;
  const beside = row
    ? own.flatMap((name) =>
        (['rightOf', 'below', 'leftOf'] as const).map((side) => ({ ...name, [side]: row })),
      )
    : [];
  const ranked = own.flatMap((name) => matchesOf(name, screen).map((_, index) => ({ ...name, index })));
  return [...beside, ...ranked].find((selector) => leadsTo(selector, element, screen, { alone: false }));
}

export const sharesOf = ({ x, y }: Point, { width, height }: Screen): string =>
  `${Math.round((x * 100) / width)}%,${Math.round((y * 100) / height)}%`;

export const pointOf = (element: Element, screen: Screen): string =>
  sharesOf(touchPoint(element, screen), screen);

/** What an element looked like. It is kept in a comment beside its step, where a repair finds it. */
export interface ElementFingerprint {
  role: string;
  label: string;
  /** Shares of the screen, from 0 to 100. */
  place: Point;
}

export function likenessOf(element: Element, { width, height }: Screen): ElementFingerprint {
  const { x, y } = centreOf(element.bounds);
  const label = shorten(oneLine(namesOf(element)[0] ?? element.caption ?? ''), 40);
  return {
    role: element.role,
    label,
    place: { x: Math.round((x * 100) / width), y: Math.round((y * 100) / height) },
  };
}

export const formatFingerprint = ({ role, label, place }: ElementFingerprint): string =>
  `${role} "${label}" at ${place.x}%,${place.y}%`;

export function likenessIn(text: string): ElementFingerprint | undefined {
  const [, role, label = '', x, y] = /# (\w+) "(.*)" at (\d+)%,(\d+)%/.exec(text) ?? [];
  return role === undefined ? undefined : { role, label, place: { x: Number(x), y: Number(y) } };
}
