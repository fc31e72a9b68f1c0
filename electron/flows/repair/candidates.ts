import { isDeepStrictEqual } from 'node:util';
import { relations, type Selector } from '#shared/flows/selector';
import { risksIn } from '#shared/policy/risky-words';
import { type Element, isControl, type Screen, shortId } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import { type ElementFingerprint, fingerprintOf } from '#shared/selectors/fingerprint';
import { asPattern } from '#shared/selectors/literals';
import { elementOf, matchesOf } from '#shared/selectors/match';
import { wordsOn } from '#shared/selectors/screen-patterns';
import { leadsTo, namesOf } from '#shared/selectors/selector-generator';
import { likeness } from '#shared/selectors/similarity';
import { containsPhrase, quoted } from '#shared/text';
import type { NotFound } from '../run/flow-actions';
import { areOpposites } from './opposites';

const MAX_ANCHOR_CANDIDATES = 20;
/** In percent of the screen. A greater distance gives no score. */
const FAR = 25;

export type Names = Pick<Selector, 'text' | 'id'>;

export interface RepairCandidate {
  name: string;
  names: Names;
  score: number;
  /** The element that the repaired selector leads to. */
  target: ElementFingerprint;
}

const nearness = ({ place: a }: ElementFingerprint, { place: b }: ElementFingerprint): number =>
  Math.max(0, 1 - Math.hypot(a.x - b.x, a.y - b.y) / FAR);

function scoreOf(
  element: Element,
  screen: Screen,
  { text, id }: Selector,
  recorded: ElementFingerprint | undefined,
): number {
  const wanted = [text, recorded?.label].flatMap((name) => name ?? []);
  const name = Math.max(
    likeness(shortId(id ?? ''), shortId(element.id)),
    ...namesOf(element).flatMap((own) => [...wanted, shortId(id ?? '')].map((old) => likeness(old, own))),
  );
  if (!recorded) return name;
  const now = fingerprintOf(element, screen);
  return Math.max(
    0.9 * name,
    0.45 * name + 0.2 * Number(now.role === recorded.role) + 0.35 * nearness(now, recorded),
  );
}

/** Names in the selector's own manner, where those lead to the element with the rest of the selector as it is. */
function namesFor(
  element: Element,
  screen: Screen,
  selector: Selector,
  byTextOnly: boolean,
): Names | undefined {
  const texts = namesOf(element).map((text) => ({ text: asPattern(text) }));
  const ids =
    element.id && !byTextOnly
      ? [{ id: asPattern(selector.id?.includes('/') ? element.id : shortId(element.id)) }]
      : [];
  const both = ids.flatMap((id) => texts.map((text) => ({ ...id, ...text })));
  const options =
    selector.id === undefined ? [...texts, ...ids] : selector.text === undefined ? [...ids, ...texts] : both;
  return options.find((names) =>
    leadsTo({ ...selector, text: undefined, id: undefined, ...names }, element, screen),
  );
}

export function targetCandidates(
  { selector, screens }: NotFound,
  recorded: ElementFingerprint | undefined,
  byTextOnly: boolean,
): RepairCandidate[] {
  const oldName = [selector.text, shortId(selector.id ?? ''), recorded?.label].join(' ').replaceAll('_', ' ');
  const oldRisks = risksIn(oldName).map(([rule]) => rule);
  const all = screens.flatMap((screen) =>
    screen.elements.flatMap((element) => {
      // Delete never replaces Save, however near it is.
      const isHarmless =
        risksIn(element.label).every(([rule]) => oldRisks.includes(rule)) &&
        !areOpposites(oldName, element.label);
      const mayDo =
        isHarmless &&
        (isControl(element) || recorded?.role === element.role || !screen.elements.some(isControl));
      const names = mayDo ? namesFor(element, screen, selector, byTextOnly) : undefined;
      return names
        ? {
            name: elementName(element),
            names,
            score: scoreOf(element, screen, selector, recorded),
            target: fingerprintOf(element, screen),
          }
        : [];
    }),
  );
  return ranked(all);
}

function ranked(all: RepairCandidate[]): RepairCandidate[] {
  all.sort((a, b) => b.score - a.score);
  return all.filter(
    ({ names }, position) => all.findIndex((other) => isDeepStrictEqual(other.names, names)) === position,
  );
}

/** Where a relative selector names another element, such as `['childOf', 'containsDescendants', 0]`. */
export type AnchorPath = (string | number)[];

export function anchorsIn(selector: Selector): { path: AnchorPath; names: Names }[] {
  const inner: [AnchorPath, Selector | undefined][] = [
    ...relations.map((key): [AnchorPath, Selector | undefined] => [[key], selector[key]]),
    ...(selector.containsDescendants ?? []).map((each, at): [AnchorPath, Selector] => [
      ['containsDescendants', at],
      each,
    ]),
  ];
  return inner.flatMap(([path, anchor]) => {
    if (!anchor) return [];
    const { text, id } = anchor;
    const deeper = anchorsIn(anchor).map((each) => ({ ...each, path: [...path, ...each.path] }));
    return (text ?? id) === undefined ? deeper : [{ path, names: { text, id } }, ...deeper];
  });
}

function withAnchor(selector: Selector, paths: AnchorPath[], names: Names): Selector {
  const copy = structuredClone(selector);
  for (const path of paths) {
    const anchor = path.reduce<object>((inner, key) => Reflect.get(inner, key) as object, copy);
    Object.assign(anchor, { text: undefined, id: undefined, ...names });
  }
  return copy;
}

const sharesWord = (a: string, b: string): boolean =>
  a.match(/\p{L}{3,}/gu)?.some((word) => containsPhrase(b, word)) === true;

/** New names for an anchor that is gone. The position alone is no evidence: the next row moves up when one is removed. */
export function anchorCandidates(
  { selector, screens }: NotFound,
  paths: AnchorPath[],
  { text, id }: Names,
  recorded: ElementFingerprint | undefined,
): RepairCandidate[] {
  const old = text ?? shortId(id ?? '');
  const all = screens.flatMap((screen) =>
    [...new Set(screen.nodes.flatMap((node) => (text === undefined ? shortId(node.id) : wordsOn(node))))]
      .filter((name) => name !== '' && !areOpposites(old, name))
      .sort((a, b) => likeness(old, b) - likeness(old, a))
      .slice(0, MAX_ANCHOR_CANDIDATES)
      .flatMap((name) => {
        const names = text === undefined ? { id: asPattern(name) } : { text: asPattern(name) };
        const [node] = matchesOf(withAnchor(selector, paths, names), screen);
        const element = node && elementOf(node, screen);
        if (!element) return [];
        const target = fingerprintOf(element, screen);
        const byPlace = recorded && sharesWord(old, name) ? 0.35 + 0.35 * nearness(target, recorded) : 0;
        // "Item 2" is another row than "Item 1", and not its new name.
        const isSibling = old.replace(/\d+/g, '#') === name.replace(/\d+/g, '#');
        return {
          name: quoted(name),
          names,
          target,
          score: isSibling ? 0 : Math.max(likeness(old, name), byPlace),
        };
      }),
  );
  return ranked(all);
}
