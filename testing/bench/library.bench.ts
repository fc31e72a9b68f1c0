import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createServices } from '../../electron/services/services';
import { methods } from '#shared/contract';
import { filterRuns } from '#shared/runs/filter';
import { startCli } from '../processes';
import { tempFolder } from '../rig';
import { daysAgo, saveRun } from '../saved-runs';

const RUNS = 5000;
const TARGET_MS = 1000;

async function timed(name: string, work) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  // The monitor sees a block only between two of its ticks.
  await sleep(5);
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const ms = performance.now() - started;
  const { user, system } = process.cpuUsage(cpu);
  await sleep(5);
  delay.disable();
  process.stdout.write(
    `${name}: ${ms.toFixed(0)} ms, ${((user + system) / 1000).toFixed(0)} ms of this process's CPU, longest block ${(delay.max / 1e6).toFixed(0)} ms\n`,
  );
  return { ms, result };
}

it(`lists ${RUNS} runs`, { timeout: 600_000 }, async () => {
  const home = tempFolder();
  const env = { TAPWARDEN_HOME: home };
  for (let number = 0; number < RUNS; number++) {
    saveRun(home, `run-${number}`, {
      at: daysAgo(number / 20),
      goal: `Sign in, put item ${number % 200} in the cart, pay with the saved card, and check that the order is placed`,
      app: `com.example.app${number % 7}`,
      steps: 3 + (number % 19),
      outcome: number % 50 === 0 ? null : ['passed', 'passed', 'failed', 'unverified'][number % 4],
      annotations: number % 10 === 0 && { tags: ['nightly'], notes: { 2: 'The total is wrong here.' } },
    });
  }
  const list = (services) => async () =>
    methods['runs.list'].result.parse(structuredClone(await services.runs.list()));

  const cold = await timed('First listing, without a cache', () => createServices(env).runs.list());
  await timed('A new process, with the cache', () => createServices(env).runs.list());
  const services = createServices(env);
  const warm = await timed('A new window, with copying and checking the reply', list(services));
  saveRun(home, 'one-more');
  const again = await timed('The same window after one more run', list(services));
  const found = await timed('First search', () => filterRuns(again.result, { search: 'total wrong' }));
  const command = await timed(
    'runs list --json, with starting Node',
    () => startCli(['runs', 'list', '--json'], env).ended,
  );

  expect(cold.result.filter(({ steps }) => steps >= 3)).toHaveLength(RUNS);
  expect(warm.result).toEqual(cold.result);
  expect(found.result).toHaveLength(RUNS / 10);
  expect(command.result.json()).toHaveLength(RUNS + 1);
  expect(Math.max(warm.ms, again.ms)).toBeLessThan(TARGET_MS);
});
