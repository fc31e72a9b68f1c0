import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'bench' ? ['testing/**/*.bench.ts'] : ['{electron,shared,testing}/**/*.test.ts'],
    globalSetup: 'testing/build-threads.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The tests mostly wait for screens to settle, so more of them can run at once than there are cores.
    maxWorkers: 5,
    expect: { poll: { timeout: 20_000, interval: 20 } },
  },
}));
