import { relations, type Selector } from '../../../shared/flows/selector';
import type { Screen, UiNode } from '../../../shared/screen/model';
import { namesSecret, originalOf } from '../../masking/screens';
import { Thread } from '../../system/thread';
import { fittingValues, type Question, within } from './patterns';
import type { jobs } from './patterns.thread';

const QUICK_MS = 15;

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
const keyOf = ({ of, pattern }: Pattern): string => `${of} ${pattern}`;

function answersFor(screen: Screen): Map<string, Set<string>> {
  const known = answers.get(screen) ?? new Map<string, Set<string>>();
  answers.set(screen, known);
  return known;
}

/** A pattern is tried on what the screen really shows, unless it names a secret by its reference. */
const valuesFor = ({ of, pattern }: Pattern): ((node: UiNode) => string[]) =>
  namesSecret(pattern) ? valuesOn[of] : (node) => valuesOn[of](originalOf(node));

const questionOf = (wanted: Pattern, screen: Screen): Question => ({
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

/** Tells which of the screen's nodes fit a pattern. It is worked out once for each screen. */
export function nodeMatcher(wanted: Pattern, screen: Screen): (node: UiNode) => boolean {
  const known = answersFor(screen);
  const fitting = known.get(keyOf(wanted)) ?? fittingValues(questionOf(wanted, screen));
  known.set(keyOf(wanted), fitting);
  const valuesOf = valuesFor(wanted);
  return (node) => valuesOf(node).some((value) => fitting.has(value));
}

/** Works out the selectors' patterns, unless that would hold up this thread. */
export const matchedQuickly = (selectors: Selector[], screen: Screen): boolean =>
  selectors.length === 0 ||
  within(QUICK_MS, () => selectors.flatMap(patternsIn).map((each) => nodeMatcher(each, screen))) !==
    undefined;

/** After this, matching these selectors on this screen is quick, however their patterns backtrack. */
export async function matchAhead(selectors: Selector[], screen: Screen, signal: AbortSignal): Promise<void> {
  if (matchedQuickly(selectors, screen)) return;
  const patterns = selectors.flatMap(patternsIn);
  const thread = new Thread<typeof jobs>('patterns');
  const questions = patterns.map((each) => questionOf(each, screen));
  const found = await thread.callUntil(signal, 'fitting', questions).finally(() => thread.end());
  patterns.forEach((each, position) => answersFor(screen).set(keyOf(each), found[position] ?? new Set()));
}
