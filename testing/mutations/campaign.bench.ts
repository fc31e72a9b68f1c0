import { expect, it } from 'vitest';
import { runTrials, trialsOf } from './campaign';

const ROUNDS = Number(process.env.ROUNDS ?? 28);
/** A run in a browser costs several times as much. */
const WEB_EVERY = 4;

it('no test passes on a broken app, and none fails on an unbroken one', { timeout: 3_600_000 }, async () => {
  const trials = Array.from({ length: ROUNDS }, (_, round) =>
    trialsOf(round, round % WEB_EVERY === 0 ? undefined : ['phone']),
  ).flat();
  const { results, faults } = await runTrials(trials, Number(process.env.WORKERS ?? 10), 3000);
  const counts = {};
  for (const { app, mutation, outcome, reason, round, asserts } of results) {
    const row = (counts[`${app}, ${mutation === 'none' ? 'unbroken' : 'broken'}`] ??= {});
    row[outcome] = (row[outcome] ?? 0) + 1;
    if (round === 0) console.log(`${app}, ${mutation}, asserts ${asserts}: ${outcome}. ${reason}`);
  }
  console.table(counts);
  expect(faults).toEqual({ falsePasses: [], falseFailures: [] });
});
