import { expect, it } from 'vitest';
import { rig } from '../../testing/rig';
import { foldRun, startFold, stepsOf } from './fold';
import { timesOf } from './step-facts';

const fold = (kind, ...timed) =>
  foldRun({
    abandoned: false,
    events: [[0, 'run_started', { kind }], ...timed].map(([ms, type, rest]) => ({
      type,
      at: new Date(ms).toISOString(),
      ...rest,
    })),
  });

it('splits time between device, model and person, and gives the log to the step that caused it', () => {
  const run = fold(
    'goal',
    [100, 'observed'],
    [600, 'logged', { file: 'early' }],
    [1110, 'model_replied', { ms: 1000 }],
    [1110, 'proposed', { step: 1, needsDecision: true }],
    [6110, 'decided', { step: 1, approved: true }],
    [6150, 'action_started', { step: 1 }],
    [6650, 'action_finished', { step: 1, ok: true }],
    [6650, 'noted', { about: 'paused' }],
    [8650, 'noted', { about: 'resumed' }],
    [8650, 'proposed', { step: 2, needsDecision: true }],
    [8700, 'logged', { file: 'late' }],
    [8950, 'decided', { step: 2, approved: false }],
    [9950, 'run_ended', { outcome: 'error', problem: { code: 'MODEL_TIMEOUT' } }],
  );
  expect(stepsOf(run).map(({ times, logs }) => [times, logs.map(({ file }) => file)])).toEqual([
    [{ device: 650, model: 1000, person: 5000 }, ['early', 'late']],
    [{ device: 0, model: 0, person: 2300 }, []],
  ]);
  expect(timesOf(run)).toEqual({ device: 650, model: 2000, person: 7300 });
});

it("counts the gaps of a run by hand as the person's, and nothing for a clock that was set back", () => {
  const run = fold(
    'manual',
    [4000, 'proposed', { step: 1 }],
    [3000, 'action_started', { step: 1 }],
    [3400, 'action_finished', { step: 1, ok: true }],
  );
  expect(timesOf(run)).toEqual({ device: 400, model: 0, person: 4000 });
});

it('a run that is folded event by event equals each start of its log, folded at once, also after later events', async () => {
  const { events } = await (await rig()).run('open Shop, tap Email, tap Sign in', { expect: ['Sign in'] });
  const fold = startFold(events[0]);
  const snapshots = events.map((event) => (fold.add(event), fold.snapshot()));
  expect(snapshots).toEqual(
    events.map((_, at) => foldRun({ events: events.slice(0, at + 1), abandoned: false })),
  );
  expect(snapshots.at(-1).timeline[0]).toBe(snapshots.at(-2).timeline[0]);
});
