// Installs, builds, and runs both test runners at once, since each mostly waits for screens.
// With --no-skips, a suite that cannot run is a failure.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onDisplay, runBuffered } from './project.js';
import { v8Flags } from './v8-flags.js';

await import('./build.js');

const scratch = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-test-'));
const skipLog = path.join(scratch, 'skipped');
writeFileSync(skipLog, '');
const options = { env: { ...process.env, TAPWARDEN_SKIP_LOG: skipLog } };

const display = await onDisplay();
const node = [process.execPath, ...v8Flags];
const playwright = (project, ...args) =>
  runBuffered(
    [...display, ...node, 'node_modules/@playwright/test/cli.js', 'test', `--project=${project}`, ...args],
    options,
  );
// Each empties its output folder when it starts.
const electronHalf = (half) =>
  playwright('electron', `--shard=${half}/2`, `--output=test-results/electron-${half}`);

const vitest = runBuffered([...node, 'node_modules/vitest/vitest.mjs', 'run'], {
  ...options,
  stdio: 'inherit',
});
// One after another, the Electron tests would take longest. Windows on one display would take each other's focus.
const electron = display.length > 0 ? [1, 2].map(electronHalf) : [playwright('electron')];
const browser = Promise.race([vitest, ...electron]).then(() => playwright('browser'));
const statuses = await Promise.all([vitest, ...electron, browser]);
const failed = statuses.some((status) => status !== 0);

const skipped = [...new Set(readFileSync(skipLog, 'utf8').split('\n').filter(Boolean))];
rmSync(scratch, { recursive: true });
for (const line of skipped) console.log(`Skipped: ${line}`);
const skipsForbidden = skipped.length > 0 && process.argv.includes('--no-skips');
if (skipsForbidden) console.error('A skipped suite is a failure under --no-skips.');
process.exitCode = failed || skipsForbidden ? 1 : 0;
