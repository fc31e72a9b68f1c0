import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // Only a hang may reach this: on two busy cores, the longest tests take three minutes.
  timeout: 6 * 60_000,
  expect: { timeout: 30_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    // These two run at the same time, and each empties its output folder when it starts.
    { name: 'electron', outputDir: 'test-results/electron' },
    { name: 'browser', grep: /@both/, outputDir: 'test-results/browser' },
    { name: 'bench', testMatch: '*.bench.ts', timeout: 30 * 60_000 },
    { name: 'screenshot', testMatch: 'screenshot.ts' },
  ],
});
