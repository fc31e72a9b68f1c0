// Installs, builds, and runs both test runners at once, since each mostly waits for screens.
// With --no-skips, a suite that cannot run is a failure.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onDisplay, runBuffered } from './project.js';

await import('./build.js');

const scratch = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-test-'));
const skipLog = path.join(scratch, 'skipped');
writeFileSync(skipLog, '');
const options = { env: { ...process.env, TAPWARDEN_SKIP_LOG: skipLog } };

const display = await onDisplay();
const playwright = (project) =>
  runBuffered(
    [...display, process.execPath, 'node_modules/@playwright/test/cli.js', 'test', `--project=${project}`],
    options,
  );
const vitest = runBuffered([process.execPath, 'node_modules/vitest/vitest.mjs', 'run'], {
  ...options,
  stdio: 'inherit',
});
// The Electron tests take longest, so the browser tests follow Vitest.
const statuses = await Promise.all([
  vitest,
  playwright('electron'),
  vitest.then(() => playwright('browser')),
]);
const failed = statuses.some((status) => status !== 0);

const skipped = [...new Set(readFileSync(skipLog, 'utf8').split('\n').filter(Boolean))];
rmSync(scratch, { recursive: true });
for (const line of skipped) console.log(`Skipped: ${line}`);
const skipsForbidden = skipped.length > 0 && process.argv.includes('--no-skips');
if (skipsForbidden) console.error('A skipped suite is a failure under --no-skips.');
process.exitCode = failed || skipsForbidden ? 1 : 0;
