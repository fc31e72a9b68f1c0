import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  projects: [
    { name: 'electron' },
    { name: 'browser', grep: /@both/ },
    { name: 'bench', testMatch: '*.bench.ts', timeout: 30 * 60_000 },
    { name: 'screenshot', testMatch: 'screenshot.ts' },
  ],
});
