// Installs, builds, and runs both test runners at once, since each mostly waits for screens.
// With --no-skips, a suite that cannot run is a failure.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onDisplay } from './project.js';
import { runPart, summaryOf } from './test-parts.js';
import { v8Flags } from './v8-flags.js';

await import('./build.js');

const scratch = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-test-'));
const skipLog = path.join(scratch, 'skipped');
writeFileSync(skipLog, '');
const env = { ...process.env, TAPWARDEN_SKIP_LOG: skipLog };

const display = await onDisplay();
const node = [process.execPath, ...v8Flags];
const playwright = (project, ...args) =>
  runPart(
    ['Playwright', project, ...args.slice(0, 1)].join(' '),
    [...display, ...node, 'node_modules/@playwright/test/cli.js', 'test', `--project=${project}`, ...args],
    { env },
  );
// Each empties its output folder when it starts.
const electronHalf = (half) =>
  playwright('electron', `--shard=${half}/2`, `--output=test-results/electron-${half}`);

const vitest = runPart('Vitest', [...node, 'node_modules/vitest/vitest.mjs', 'run'], { env, live: true });
// One after another, the Electron tests would take longest. Windows on one display would take each other's focus.
const electron = display.length > 0 ? [1, 2].map(electronHalf) : [playwright('electron')];
const browser = Promise.race([vitest, ...electron]).then(() => playwright('browser'));
const parts = await Promise.all([vitest, ...electron, browser]);
console.log(summaryOf(parts));
const failed = parts.some(({ passed }) => !passed);

const skipped = [...new Set(readFileSync(skipLog, 'utf8').split('\n').filter(Boolean))];
rmSync(scratch, { recursive: true });
for (const line of skipped) console.log(`Skipped: ${line}`);
const skipsForbidden = skipped.length > 0 && process.argv.includes('--no-skips');
if (skipsForbidden) console.error('A skipped suite is a failure under --no-skips.');
process.exitCode = failed || skipsForbidden ? 1 : 0;
