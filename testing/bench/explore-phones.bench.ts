import { expect, it } from 'vitest';
import { exploreRig, PLANTED, TRIPS } from '../exploring';
import { RECORDED_APPS, startRecordedApp } from '../recorded-app';
import { SERIAL } from '../test-phone';
import { mean, SEEDS, spread } from './figures';
import { tapAtRandom } from './random-taps';

const LONG = { timeout: 3_600_000 };
const RECORDED_STEPS = 200;
// Nothing can be harmed in a recording, and its ways to some screens pass risky controls.
const settings = {
  builtInRules: { paying: 'allow', sending: 'allow', deleting: 'allow', permissions: 'allow' },
};

it('finds planted crashes, against random taps', LONG, async () => {
  const rows = await Promise.all(
    SEEDS.map(async (seed) => {
      const request = { app: TRIPS, devices: [SERIAL], steps: 1000, seed };
      const [own, other] = [await exploreRig(), await exploreRig()];
      const [{ crashes }, baseline] = await Promise.all([
        own.explore(request),
        tapAtRandom(other.services, request),
      ]);
      const extraSteps = crashes.map(
        ({ signature, path }) => path.length - PLANTED[signature.split('com.example.trips.')[1]],
      );
      for (const [at, { signature, path }] of crashes.entries())
        if (extraSteps[at] > 0) console.log(`Seed ${seed}, ${signature}: ${path.join(', ')}`);
      return {
        seed,
        explorer: crashes.length,
        baseline: baseline.length,
        extraSteps: Math.max(...extraSteps),
        alwaysReproduced: crashes.filter(
          ({ attempts, reproductions }) => attempts > 0 && reproductions === attempts,
        ).length,
        missed: Object.keys(PLANTED)
          .filter((name) => !crashes.some(({ signature }) => signature.endsWith(name)))
          .join(),
      };
    }),
  );
  console.table(rows);
  const [explorer, baseline] = [rows.map((row) => row.explorer), rows.map((row) => row.baseline)];
  console.log(`Explorer ${spread(explorer)}, baseline ${spread(baseline)}`);
  expect(Math.min(...explorer)).toBeGreaterThanOrEqual(9);
  expect(mean(explorer)).toBeGreaterThanOrEqual(2 * mean(baseline));
  expect(Math.max(...rows.map(({ extraSteps }) => extraSteps))).toBeLessThanOrEqual(1);
});

it.each(RECORDED_APPS)('reaches layouts of %s, against random taps', LONG, async (name) => {
  let all;
  const layouts = async (seed, walk) => {
    const device = await startRecordedApp(name);
    const { package: app, screens } = device.app;
    const layoutsOf = (ids) =>
      new Set(ids.filter((id) => screens[id].package === app).map((id) => screens[id].layout)).size;
    await walk(await exploreRig({ device, settings }), {
      app,
      devices: [SERIAL],
      steps: RECORDED_STEPS,
      seed,
    });
    all = layoutsOf(Object.keys(screens));
    return layoutsOf(device.visited);
  };
  const [explorer, baseline] = await Promise.all(
    [
      (world, request) => world.explore(request),
      (world, request) => tapAtRandom(world.services, request),
    ].map((walk) => Promise.all(SEEDS.map((seed) => layouts(seed, walk)))),
  );
  console.log(`${name}, of ${all} layouts: explorer ${spread(explorer)}, baseline ${spread(baseline)}`);
  expect(mean(explorer)).toBeGreaterThan(Math.min(mean(baseline), all - 0.5));
});
