import { align } from '../align';
import type { Run } from '../runs/fold';
import { endOf, type ComparedStep, movesOf } from './moves';
import type { FramePair, ScreenVerdict } from './screens';

export type Difference = 'extra' | 'action' | 'result' | 'crash' | 'check' | 'outcome' | 'tree' | 'pixels';

/** What two runs did at the same point. */
export interface Row {
  a?: ComparedStep;
  b?: ComparedStep;
  differences: Difference[];
  /** The screens that are still to be compared. */
  frames?: FramePair;
  gap?: ScreenVerdict['gap'];
}

/** Aligns two runs and finds the differences in their logs. The last row has the outcomes. */
export function rowsOf(a: Run, b: Run): Row[] {
  const [ours, theirs] = [movesOf(a), movesOf(b)];
  const counted = (moves: ComparedStep[]): ComparedStep[] => moves.filter(({ kind }) => kind !== 'unsent');
  const pairs = align(counted(ours), counted(theirs), [
    ({ deed }) => deed,
    ({ verb }) => verb,
    ({ kind }) => kind,
  ]);
  // A live run may yet do what the other has done after this.
  const reached = (run: Run, side: 0 | 1): number =>
    run.ending ? Infinity : pairs.findLastIndex((pair) => pair[side]);
  const horizon = Math.min(reached(a, 0), reached(b, 1));

  const rows: Row[] = [];
  const unsent = {
    a: ours.filter(({ kind }) => kind === 'unsent'),
    b: theirs.filter(({ kind }) => kind === 'unsent'),
  };
  const add = (row: Row): void => {
    for (const side of ['a', 'b'] as const)
      while ((unsent[side][0]?.step ?? Infinity) <= (row[side]?.step ?? -1))
        rows.push({ [side]: unsent[side].shift(), differences: [] });
    rows.push(row);
  };
  pairs.forEach(([first, second], position) => {
    if (first && second) return add(rowOf(first, second));
    const { kind, crash } = first ?? second;
    const differences: Difference[] = [
      kind === 'check' ? 'check' : 'extra',
      ...(crash ? ['crash' as const] : []),
    ];
    add({ a: first, b: second, differences: position > horizon ? [] : differences });
  });
  add(rowOf(endOf(a), endOf(b)));
  return rows;
}

function rowOf(a: ComparedStep, b: ComparedStep): Row {
  const differences: Difference[] = [];
  const settled = a.effect !== undefined && b.effect !== undefined;
  const otherEffect = settled && a.effect !== b.effect;
  if (a.kind === 'check') return { a, b, differences: a.deed !== b.deed || otherEffect ? ['check'] : [] };
  if (a.deed !== b.deed) differences.push('action');
  if (!settled) return { a, b, differences };
  if (crashOf(a) !== crashOf(b)) differences.push('crash');
  if (otherEffect) differences.push(a.kind === 'end' ? 'outcome' : 'result');
  // Finishing touches nothing, so no screen follows it.
  if (a.verb === 'done' || b.verb === 'done') return { a, b, differences };
  return {
    a,
    b,
    differences,
    ...(a.after && b.after ? { frames: [a.after, b.after] } : { gap: 'no screen' }),
  };
}

/** Addresses, process ids and waiting times differ each time that the same error strikes. */
const crashOf = ({ crash }: ComparedStep): string | undefined =>
  crash && `${crash.kind} ${crash.app} ${crash.headline.replace(/\b[\da-fx]*\d[\da-f]*/gi, '')}`;

export const pairKey = (pair: FramePair): string => pair.map(({ tree, image }) => `${tree}${image}`).join();

/** The different pairs of screens that the rows wait for, in order. */
export const pairsOf = (rows: Row[]): FramePair[] => [
  ...new Map(rows.flatMap(({ frames }) => (frames ? [[pairKey(frames), frames] as const] : []))).values(),
];

/** The rows with what is known so far of their screens, by `pairKey`. */
export function withScreens(rows: Row[], verdicts: Map<string, ScreenVerdict>): Row[] {
  return rows.map((row) => {
    const verdict = row.frames && verdicts.get(pairKey(row.frames));
    if (!verdict) return row;
    const { differs, gap } = verdict;
    return {
      a: row.a,
      b: row.b,
      differences: differs ? [...row.differences, differs] : row.differences,
      gap,
    };
  });
}

export const differs = ({ differences }: Row): boolean => differences.length > 0;

/**
 * Where the runs part, as a step of the first. A step that only the second has counts as the first's next one;
 * a check or the outcome, as the step before it.
 */
export function firstDifference(rows: Row[]): number | null {
  const position = rows.findIndex(differs);
  const row = rows[position];
  if (!row) return null;
  const previous = rows.slice(0, position).findLast(({ a }) => a)?.a?.step ?? 0;
  if (row.a) return row.a.step;
  if (row.b?.kind !== 'step') return previous;
  return rows.slice(position).find(({ a }) => a?.kind === 'step')?.a?.step ?? previous + 1;
}
