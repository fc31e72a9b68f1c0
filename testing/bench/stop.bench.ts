import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { startCli } from '../processes';
import { rig } from '../rig';
import { callerOf } from '../served';
import { SERIAL } from '../test-phone';

const ROUNDS = 30;
const TARGET_MS = 200;
const BUSY_GOAL = `open Contacts${', scroll down, scroll up'.repeat(10)}`;

/** Talks to `tapwarden serve` as the interface does. */
async function connect(env) {
  const server = startCli(['serve', '--json'], env);
  onTestFinished(() => server.stop());
  return callerOf(server);
}

const anyMoment = (_, round) => () => sleep(100 + round * 47);
const moments = {
  'during a model call': [
    { replies: [() => undefined] },
    SERIAL,
    ({ model }, round) =>
      () =>
        expect.poll(() => model.requests.length).toBe(round + 1),
  ],
  'during a dump': [
    {},
    SERIAL,
    ({ device }) => {
      const dump = device.hang(/^uiautomator/);
      return () => expect.poll(() => dump.started).toBe(true);
    },
  ],
  'at any moment of a run': [{}, SERIAL, anyMoment],
  'at any moment, on the built-in phone': [{}, 'practice', anyMoment],
};

it.each(Object.keys(moments))('Stop %s', { timeout: 180_000 }, async (name) => {
  const [options, device, prepare] = moments[name];
  const setup = await rig(options);
  const call = await connect(setup.env);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const reached = prepare(setup, round);
    const { run } = await call('runs.start', { device, goal: BUSY_GOAL, ask: 'never', expect: [] });
    await reached();
    const started = performance.now();
    await call('runs.stop', { run });
    times.push(performance.now() - started);

    const sent = setup.device.inputs().length;
    await sleep(400);
    expect(setup.device.inputs()).toHaveLength(sent);
    expect((await call('runs.read', { run })).events.at(-1).outcome).toBe('stopped');
  }
  times.sort((a, b) => a - b);
  process.stdout.write(
    `Stop ${name}: median ${times[ROUNDS / 2].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms of ${ROUNDS}\n`,
  );
  expect(times.at(-1)).toBeLessThan(TARGET_MS);
});
