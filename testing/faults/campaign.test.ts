import { expect, it } from 'vitest';
import { lacks } from '../requirements';
import { runSeeds, formatViolations } from './campaign';
import { faultNames } from './faults';

it.skipIf(lacks('the fault campaign', 'a mount namespace'))(
  'a short campaign, in which every fault strikes, breaks no promise',
  async () => {
    const results = await runSeeds(
      Array.from({ length: 2 * faultNames.length }, (_, seed) => seed + 1),
      7,
    );
    const broken = results.filter(({ violations }) => violations.length > 0).map(formatViolations);
    expect(broken, broken.join()).toEqual([]);
    expect(new Set(results.flatMap(({ fired }) => fired))).toEqual(new Set([...faultNames, 'Stop']));
  },
  300_000,
);
