import { expect, it } from 'vitest';
import { lacks } from '../requirements';
import { runTrials, trialsOf } from './campaign';

it.skipIf(lacks('the mutation campaign', 'Chromium'))(
  'no test passes on a phone or a web app that is broken in any one way',
  async () => {
    const trials = trialsOf(0, ['phone', 'todomvc']).filter(
      (trial, at, all) =>
        at === all.findLastIndex(({ app, mutation }) => app === trial.app && mutation === trial.mutation),
    );
    const { faults } = await runTrials(trials, 4, 5000);
    expect(faults).toEqual({ falsePasses: [], falseFailures: [] });
  },
  400_000,
);
