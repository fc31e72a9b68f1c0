import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  timeout: 90_000,
  expect: { timeout: 15_000 },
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
