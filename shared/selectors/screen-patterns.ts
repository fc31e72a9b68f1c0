import { relations, type Selector } from '../flows/selector';
import type { Screen, UiNode } from '../screen/model';
import { namesSecret, originalOf } from '../screen/originals';
import { fittingValues, type PatternQuery } from './patterns';

export const wordsOn = ({ text, hint, description }: UiNode): string[] =>
  [text, hint, description].filter(Boolean);

/** What each of a selector's patterns is tried on. */
const valuesOn = {
  text: wordsOn,
  value: ({ text }: UiNode) => [text],
  id: ({ id }: UiNode) => [id, id.replace(/.*\//, '')],
};

interface Pattern {
  of: keyof typeof valuesOn;
  pattern: string;
}

const answers = new WeakMap<Screen, Map<string, Set<string>>>();
/** A field's value is one of its texts, so the answers for `text` serve for it too. */
const keyOf = ({ of, pattern }: Pattern): string => `${of === 'id' ? of : 'text'} ${pattern}`;

function answersFor(screen: Screen): Map<string, Set<string>> {
  const known = answers.get(screen) ?? new Map<string, Set<string>>();
  answers.set(screen, known);
  return known;
}

/** A pattern is tried on what the screen really shows, unless it names a secret by its reference. */
const valuesFor = ({ of, pattern }: Pattern): ((node: UiNode) => string[]) =>
  namesSecret(pattern) ? valuesOn[of] : (node) => valuesOn[of](originalOf(node));

const questionOf = (wanted: Pattern, screen: Screen): PatternQuery => ({
  pattern: wanted.pattern,
  values: new Set(screen.nodes.flatMap(valuesFor(wanted))),
});

const patternsIn = (selector: Selector): Pattern[] => [
  ...(['text', 'id'] as const).flatMap((of) =>
    selector[of] === undefined ? [] : { of, pattern: selector[of] },
  ),
  ...[...relations.flatMap((name) => selector[name] ?? []), ...(selector.containsDescendants ?? [])].flatMap(
    patternsIn,
  ),
];

/** Finds the screen's nodes that match a pattern. The result is computed once for each screen. */
export function nodeMatcher(wanted: Pattern, screen: Screen): (node: UiNode) => boolean {
  const known = answersFor(screen);
  const fitting =
    known.get(keyOf(wanted)) ??
    fittingValues(questionOf({ ...wanted, of: wanted.of === 'id' ? 'id' : 'text' }, screen));
  known.set(keyOf(wanted), fitting);
  const valuesOf = valuesFor(wanted);
  return (node) => valuesOf(node).some((value) => fitting.has(value));
}

/** Matches the selectors' patterns in advance with `match`, which may run them where they can be interrupted. */
export async function prepareMatches(
  selectors: Selector[],
  screen: Screen,
  match: (questions: PatternQuery[]) => Promise<Set<string>[]>,
): Promise<void> {
  const known = answersFor(screen);
  const patterns = selectors.flatMap(patternsIn).filter((each) => !known.has(keyOf(each)));
  const found = await match(patterns.map((each) => questionOf(each, screen)));
  patterns.forEach((each, position) => known.set(keyOf(each), found[position] ?? new Set()));
}
