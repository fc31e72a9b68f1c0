import { diffArrays } from 'diff';

/** An item of each list, or one that has no counterpart. */
export type Pair<Item> = [Item, Item] | [Item, undefined] | [undefined, Item];

// The best alignment takes the square of this in time.
const MAX_EDITS = 600;

/** Pairs two lists in order by the first key. What is left between those pairs is paired by the next key, and so on. */
export function align<Item>(ours: Item[], theirs: Item[], keys: ((item: Item) => string)[]): Pair<Item>[] {
  const [keyOf, ...looser] = keys;
  if (!keyOf || ours.length === 0 || theirs.length === 0)
    return [
      ...ours.map((item): Pair<Item> => [item, undefined]),
      ...theirs.map((item): Pair<Item> => [undefined, item]),
    ];
  const stretches: Pair<Item>[][] = [];
  let [left, right] = [0, 0];
  for (const [here, there] of matches(ours.map(keyOf), theirs.map(keyOf))) {
    stretches.push(align(ours.slice(left, here), theirs.slice(right, there), looser));
    stretches.push([[ours[here], theirs[there]] as Pair<Item>]);
    [left, right] = [here + 1, there + 1];
  }
  return [...stretches.flat(), ...align(ours.slice(left), theirs.slice(right), looser)];
}

/** The positions of equal keys. Keys that only one side has are removed first, which makes very different lists fast. */
function matches(ours: string[], theirs: string[]): [number, number][] {
  const shared = (keys: string[], others: Set<string>): number[] =>
    keys.flatMap((key, position) => (others.has(key) ? [position] : []));
  const [here, there] = [shared(ours, new Set(theirs)), shared(theirs, new Set(ours))];
  const comparator = (left: number, right: number): boolean => ours[left] === theirs[right];
  const parts = diffArrays(here, there, { comparator, maxEditLength: MAX_EDITS });
  if (!parts) return firstMatches(ours, theirs);
  const found: [number, number][] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed)
      for (let at = 0; at < count; at++) found.push([here[left + at] as number, there[right + at] as number]);
    if (!added) left += count;
    if (!removed) right += count;
  }
  return found;
}

/** Pairs each key of the shorter list with the next equal key of the longer. */
function firstMatches(ours: string[], theirs: string[]): [number, number][] {
  if (ours.length > theirs.length) return firstMatches(theirs, ours).map(([there, here]) => [here, there]);
  let next = 0;
  return ours.flatMap((key, here): [number, number][] => {
    const there = theirs.indexOf(key, next);
    if (there < 0) return [];
    next = there + 1;
    return [[here, there]];
  });
}
