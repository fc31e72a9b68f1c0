import { formatApp } from '../runs/evidence';
import type { Run } from '../runs/fold';
import { count } from '../text';
import { type Difference, differs, firstDifference, type Row } from './rows';
import type { Gap } from './screens';

const names: Record<Exclude<Difference, 'extra'>, string> = {
  action: 'Action',
  result: 'Result',
  crash: 'Crash',
  check: 'Check',
  outcome: 'Outcome',
  tree: 'Elements',
  pixels: 'Pixels',
};

export const differenceName = (difference: Difference, { a }: Row): string =>
  difference === 'extra' ? `Only in ${a ? 'A' : 'B'}` : names[difference];

export const formatGap: Record<Gap, string> = {
  'no screen': 'a screen was not saved or cannot be read',
  'no picture': 'a screenshot was not saved or cannot be read',
  'other size': 'the screens have different sizes',
};

function clauseOf(difference: Difference, { a, b }: Row): string {
  if (difference === 'extra')
    return a ? 'only A has this step' : `B takes an extra step (its step ${b?.step})`;
  if (difference === 'crash' && !(a?.crash && b?.crash)) return `the app crashed in ${a?.crash ? 'A' : 'B'}`;
  return {
    action: 'the actions differ',
    result: 'the results differ',
    crash: 'the crashes differ',
    check: 'the checks differ',
    outcome: `the outcome is ${a?.status} in A and ${b?.status} in B`,
    tree: 'the elements differ',
    pixels: 'the pixels differ',
  }[difference];
}

export function formatVerdict(rows: Row[]): string {
  const row = rows.find(differs);
  if (!row)
    return rows.at(-1)?.a?.effect && rows.at(-1)?.b?.effect ? 'No differences.' : 'No differences so far.';
  const step = firstDifference(rows);
  const place =
    (row.a ?? row.b)?.kind === 'step' ? `at step ${step}` : step ? `after step ${step}` : 'before any step';
  return `First difference ${place}: ${row.differences.map((each) => clauseOf(each, row)).join(', ')}.`;
}

/** What was not compared, and what differs around the runs and may explain the rest. */
export function remarksOn(a: Run, b: Run, rows: Row[]): string[] {
  const facts: Record<string, (run: Run) => string | undefined> = {
    Device: ({ start }) => start.device.name,
    System: ({ system }) => system?.os,
    Language: ({ system }) => system?.locale,
    App: ({ apps }) => apps.map(formatApp).sort().join(', '),
  };
  const changed = Object.entries(facts).flatMap(([name, of]) =>
    of(a) && of(b) && of(a) !== of(b) ? [`${name}: ${of(a)} in A, ${of(b)} in B.`] : [],
  );
  const live = Object.entries({ A: a, B: b }).flatMap(([name, { ending }]) =>
    ending ? [] : [`${name} is still running, so only its steps so far are compared.`],
  );
  const gaps = Object.entries(formatGap).flatMap(([gap, why]) => {
    const steps = rows.filter(
      (row) => row.gap === gap && (row.a?.kind === 'step' || rows.length === 1),
    ).length;
    const what = gap === 'no screen' ? 'Screens' : 'Pixels';
    return steps > 0 ? [`${what} were not compared at ${count(steps, 'step')}: ${why}.`] : [];
  });
  return [...changed, ...live, ...gaps];
}
