import { distance } from 'fastest-levenshtein';
import { comparable, containsPhrase } from '../text';

const MAX_COMPARED_LENGTH = 200;

const wordsOf = (name: string): string =>
  comparable(name.slice(0, MAX_COMPARED_LENGTH).replace(/\.\*|_|(?<=[a-z])(?=[A-Z])/g, ' '));

/** From 0 to 1, for labels and for ids. */
export function likeness(one: string, other: string): number {
  const [a, b] = [wordsOf(one), wordsOf(other)];
  if (a === '' || b === '') return 0;
  const spelling = 1 - distance(a, b) / Math.max(a.length, b.length);
  return containsPhrase(a, b) || containsPhrase(b, a) ? 0.6 + 0.4 * spelling : spelling;
}

export function closestTo(wanted: string, names: Iterable<string>, atLeast: number): string | undefined {
  const scored = [...new Set(names)].map((name) => ({ name, score: likeness(wanted, name) }));
  return scored.filter(({ score }) => score >= atLeast).sort((a, b) => b.score - a.score)[0]?.name;
}

export function didYouMean(wanted: string, names: Iterable<string>): string | undefined {
  const closest = closestTo(wanted, names, 0.6);
  return closest && `Did you mean ${closest}?`;
}
