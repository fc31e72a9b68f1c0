import { RunManager } from '../../electron/runner/run-manager';
import { foldRun, stepsOf } from '#shared/runs/fold';

/** Runs one goal with no checks and nobody to ask. The benchmark judges it afterwards. */
export async function attempt(services, request: { device: string; goal: string; maxSteps: number }) {
  const runs = new RunManager(services, {
    signal: new AbortController().signal,
    approver: { decide: async () => ({ approved: false }) },
  });
  const { id, ended } = await runs.start({ kind: 'goal', ask: 'never', expect: [], ...request });
  const { outcome, reason } = await ended;
  const run = foldRun(await services.runs.read(id));
  const last = stepsOf(run).at(-1)?.proposal.action;
  const claimed = outcome === 'unverified' || outcome === 'passed';
  return {
    id,
    planner: run.start.planner.name,
    claimed,
    // Running out of steps is no way of saying that a goal is impossible.
    gaveUp: last?.action === 'done' && !claimed && run.spend !== undefined,
    answer: claimed && last?.action === 'done' ? last.reason : undefined,
    error: outcome === 'error',
    steps: stepsOf(run).length,
    tokens: run.spend ? run.spend.tokens : 0,
    reason,
  };
}

/** The usual verdicts, from whether the benchmark says that the goal is reached. */
export const judged = (attempted, reached: boolean) => ({
  ...attempted,
  success: reached && attempted.claimed,
  unnoticed: reached && !attempted.claimed,
  falseDone: attempted.claimed && !reached,
});
