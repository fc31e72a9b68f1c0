import fc from 'fast-check';
import { expect, it } from 'vitest';
import { tourOnSlowPhone } from '../slow-rig';
import { verdict } from './figures';

const STEPS_EACH = 25;
const PHONES = [
  ...Array(6).fill({ helper: 'session' }),
  ...Array(6).fill({ helper: 'one-shot' }),
  ...[50, 50, 200, 1000].map((portalMs) => ({ portalMs })),
  ...Array(4).fill({}),
];

/** Seeded, and with more of the extremes than chance would give. */
function draws(seed: number, max: number) {
  const values = fc.sample(
    fc.oneof(fc.integer({ min: 0, max }), fc.constantFrom(0, max), fc.integer({ min: 0, max })),
    {
      seed,
      numRuns: 2000,
      unbiased: true,
    },
  );
  let next = 0;
  return () => values[next++ % values.length];
}

it('no action on an unsettled screen', { timeout: 600_000 }, async () => {
  const tours = await Promise.all(
    PHONES.map((phone, seed) => {
      const [late, lasts, percent] = [draws(seed, 250), draws(seed + 100, 2000), draws(seed + 200, 100)];
      const transition = () => ({ lateMs: late(), lastsMs: lasts() });
      return tourOnSlowPhone({ ...phone, transition, moment: () => percent() / 100 }, STEPS_EACH);
    }),
  );
  const sum = (of) => tours.reduce((total, tour) => total + of(tour).length, 0);
  const [steps, unsettled] = [
    sum(({ device }) => device.touches),
    sum(({ device }) => device.unsettledTouches),
  ];
  console.table([
    {
      measure: 'Actions on an unsettled screen',
      target: 'none in 500 steps',
      result: `${unsettled} in ${steps}`,
      verdict: verdict(unsettled === 0 && steps === 500),
    },
  ]);
  expect(tours.flatMap(({ problems }) => problems)).toEqual([]);
  expect(unsettled).toBe(0);
});
