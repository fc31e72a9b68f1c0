import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { buildElements } from '#shared/screen/elements';
import { plainNode } from '#shared/screen/model';
import { AppMap } from '../../electron/agent/planners/explorer/app-map';
import { chooseMove } from '../../electron/agent/planners/explorer/choose-move';
import { controlsOf } from '../../electron/agent/planners/explorer/controls';
import { movesOn } from '../../electron/agent/planners/explorer/moves';
import { seededRandom } from '../../electron/agent/planners/explorer/random';
import { exploreRig } from '../exploring';
import { startCli } from '../processes';
import { writeFiles } from '../write-files';
import { median, rounded } from './figures';

const SCREENS = 1000;
const [STEPS, PHONES] = [20_000, 24];

const lettersOf = (number: number) => [...String(number)].map((digit) => 'ghijklmnop'[digit]).join('');

function screenNumber(number: number) {
  const nodes = Array.from({ length: 20 }, (_, row) =>
    plainNode({
      app: 'app',
      className: 'Button',
      id: `${lettersOf(number)}_${lettersOf(row)}`,
      text: `Go ${lettersOf(row)}`,
      flags: ['clickable'],
      bounds: [0, row * 90, 500, row * 90 + 80],
    }),
  );
  return { app: 'app', width: 1080, height: 1920, nodes, elements: buildElements(nodes, [0, 0, 1080, 1920]) };
}

it('chooses an action among 1,000 screens', { timeout: 600_000 }, () => {
  const random = seededRandom(1);
  const map = new AppMap(random);
  const screens = Array.from({ length: SCREENS }, (_, number) => screenNumber(number));
  const see = (screen) => {
    const controls = controlsOf(screen);
    return map.see(screen, controls, () => movesOn(screen, controls, ['touch', 'history', 'system']));
  };
  const views = screens.map((screen) => see(screen).view);
  // The worst case: everything has been tried, so the search cannot end early.
  for (const view of views)
    for (const edge of view.edges)
      map.record(view, edge, [], { view: views[Math.floor(random() * SCREENS)] });
  const times = screens.slice(0, 300).map((screen) => {
    const started = performance.now();
    expect(chooseMove(see(screen).view, views[0])).toBeDefined();
    return performance.now() - started;
  });
  const sorted = [...times].sort((a, b) => a - b);
  console.log(
    `${map.screens.length} screens: median ${rounded(median(times))} ms, 95th percentile ${rounded(sorted[284])} ms, slowest ${rounded(sorted.at(-1))} ms`,
  );
  expect(map.screens).toHaveLength(SCREENS);
  expect(sorted[284]).toBeLessThan(10);
});

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + statSync(path.join(folder, name)).size,
    0,
  );

it('takes 20,000 steps', { timeout: 3_600_000 }, async () => {
  const worlds = await Promise.all(Array.from({ length: PHONES }, () => exploreRig()));
  const [{ env, home, device, services }] = worlds;
  device.deviceTable.replace(
    worlds.map((world, at) => ({ serial: `p${at}`, state: 'device', services: world.device.services })),
  );
  const probe = writeFiles(home, {
    'probe.cjs': `if (require('node:worker_threads').isMainThread) setInterval(() => { gc(); require('node:fs').writeFileSync('heap', String(process.memoryUsage().heapUsed)); }, 3000).unref();`,
  });
  const args = [
    'explore',
    '--app',
    'Contacts',
    '--all-devices',
    '--erase-data',
    '--steps',
    String(STEPS),
    '--seed',
    '1',
    '--json',
  ];
  const exploring = startCli(args, { ...env, NODE_OPTIONS: `--expose-gc --require "${probe}"` });
  onTestFinished(() => void exploring.stop());
  const rows = [];
  for (const mark of [2000, 5000, 10_000, 15_000, 19_500]) {
    const latest = async () => (await services.explorations.list()).explorations[0];
    await expect
      .poll(async () => (await latest())?.steps, { timeout: 1_200_000, interval: 2000 })
      .toBeGreaterThan(mark);
    const { steps, screens } = await latest();
    const megabytes = (bytes) => Number((bytes / 1e6).toFixed(2));
    rows.push({ steps, screens, heap: megabytes(readFileSync(path.join(home, 'heap'))) });
  }
  expect((await exploring.ended).json()).toMatchObject({ steps: STEPS, outcome: 'unverified' });
  console.table(rows);
  console.log(
    `Map: ${bytesIn(path.join(home, 'explorations'))} bytes. Action logs: ${Math.round(bytesIn(path.join(home, 'runs')) / STEPS)} bytes a step.`,
  );
  expect(
    readdirSync(path.join(home, 'runs'), { recursive: true }).filter((name) => name.endsWith('.png')),
  ).toEqual([]);
  expect(rows.at(-1).heap).toBeLessThan(rows[1].heap * 1.25);
});
