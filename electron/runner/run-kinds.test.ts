import { expect, it, onTestFinished } from 'vitest';
import { rig } from '../../testing/rig';
import { SERIAL } from '../../testing/test-phone';
import { runKinds } from './run-kinds';
import { RunManager } from './run-manager';

/** Opens Settings and taps each label. */
const tourRun = ({ labels }) => ({
  header: { kind: 'tour', goal: 'A tour', ask: 'every' },
  async run(session) {
    await session.act({ action: { action: 'launch', package: 'Settings' }, by: 'person' });
    for (const text of labels) await session.act({ action: { action: 'tap', text }, by: 'planner' });
    return (
      (await session.check({ text: 'Dark theme', is: 'on' })) ?? { outcome: 'passed', reason: 'It is on.' }
    );
  },
});

it.each([
  [true, 'passed', 'yes'],
  [false, 'failed', 'no'],
])(
  'a new kind of run needs only a function and its registration (approved: %s)',
  async (approved, outcome, dark) => {
    Object.assign(runKinds, { tour: tourRun });
    onTestFinished(() => delete runKinds.tour);
    const { services, cli } = await rig();
    const decide = async ({ words }) => ({ approved: approved || !words.includes('Dark theme') });
    const runs = new RunManager(services, { signal: new AbortController().signal, approver: { decide } });
    const session = await runs.start({ kind: 'tour', device: SERIAL, labels: ['Display', 'Dark theme'] });
    expect(await session.ended).toMatchObject({ outcome });
    expect((await cli('shell', 'cmd uimode night', '-d', SERIAL)).stdout).toContain(dark);
    expect((await cli('runs', 'show', session.id, '--json')).json()).toMatchObject({
      goal: 'A tour',
      outcome,
      steps: { length: 3 },
    });
  },
);
