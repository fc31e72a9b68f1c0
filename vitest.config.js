import { defineConfig } from 'vitest/config';
import { v8Flags } from './scripts/v8-flags.js';
import { SlowFirst } from './testing/slow-first.ts';

// A benchmark measures a new process with Node's defaults.
const benchmarks = { include: ['testing/**/*.bench.ts'] };

const tests = {
  include: ['{electron,shared,testing}/**/*.test.ts'],
  // Loading and warming up the product again for each file costs more than most files' tests.
  isolate: false,
  execArgv: v8Flags,
  sequence: { sequencer: SlowFirst },
};

export default defineConfig(({ mode }) => ({
  test: {
    ...(mode === 'bench' ? benchmarks : tests),
    globalSetup: 'testing/build-threads.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The tests mostly wait for screens to settle, so more of them can run at once than there are cores.
    maxWorkers: 5,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
}));
