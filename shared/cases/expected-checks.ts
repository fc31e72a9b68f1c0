import { type Check, checkOf, evaluateCheck } from '../screen/checks';
import { type Element, isToggle, type Screen } from '../screen/model';
import { comparable, containsPhrase } from '../text';

const QUOTED = /"([^"]+)"|[“„]([^“”]+)[”“]|(?<!\S)['‘](.+?)['’](?![\p{L}\p{N}])/gu;
const NEGATION = /\b(not|no longer|never|gone|hidden|absent|removed|deleted|disappears?)\b|n't\b/i;
const MAX_NEW_TEXTS = 2;
const MAX_TEXT_LENGTH = 80;

const textsOf = ({ elements }: Screen): string[] => [
  ...new Set(elements.flatMap(({ texts, state }) => (state.includes('password') ? [] : texts))),
];

function checksOfClause(clause: string, before: Screen, after: Screen): Check[] {
  const quotations = [...clause.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  const isNamed = (text: string): boolean => text.length > 2 && containsPhrase(clause, text);
  const toggles = after.elements
    .filter(isToggle)
    .map((toggle: Element) => checkOf(toggle, after).check)
    .filter(({ text }) => isNamed(text));
  if (
    toggles.length > 0 &&
    /\b(on|off|(en|dis)abled|(un)?(checked|ticked))\b/i.test(clause.replace(QUOTED, ''))
  )
    return toggles;
  const isNegative = NEGATION.test(clause.replace(QUOTED, ''));
  // A text that was there before the step proves nothing about it, unless the case quotes it.
  const [from, other] = isNegative ? [before, after] : [after, before];
  const named = textsOf(from).filter((text) => isNamed(text) && !textsOf(other).includes(text));
  const texts =
    quotations.length > 0
      ? quotations
      : named.filter((text) => !named.some((longer) => longer !== text && containsPhrase(longer, text)));
  return texts.map((text) => ({ text, is: isNegative ? 'not visible' : 'visible' }));
}

/**
 * Assertions for an expected result that a tester sees on `after`. They are about the texts that it names. If it
 * names none, they are about the first texts that the step has brought up. The tester confirms them.
 */
export function checksForExpected(expected: string, before: Screen, after: Screen): Check[] {
  const clauses = expected.match(/(?:"[^"]*"|“[^”]*”|(?!\.\s|\b(?:and|but)\b)[^\n;])+/g) ?? [];
  const named = clauses.flatMap((clause) => checksOfClause(clause, before, after));
  const old = new Set(textsOf(before).map(comparable));
  // Numbers are often times and counts, which differ in the next run.
  const fresh = textsOf(after).filter(
    (text) => !old.has(comparable(text)) && /^\D+$/.test(text) && text.length <= MAX_TEXT_LENGTH,
  );
  const checks =
    named.length > 0 || expected === ''
      ? named
      : fresh.slice(0, MAX_NEW_TEXTS).map((text): Check => ({ text, is: 'visible' }));
  return [...new Map(checks.map((check) => [`${check.is} ${check.text}`, check])).values()].filter(
    (check) => evaluateCheck(check, after).held,
  );
}
