import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import { oneLine, shorten } from '#shared/text';
import { appFolder, ownAppImage, resourcesFolder } from '../system/installation';
import type { CliContext } from './context';

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
// An exit with an error this soon means that the window never opened.
const START_UP_MS = 10_000;

/** Runs the window until it is closed. Returns the reason if there can be none. */
export async function launchDesktop(session: CliContext): Promise<string | undefined> {
  const { env, signal } = session;
  if (process.platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY) return 'there is no display';
  if (resourcesFolder !== undefined) return runWindow(ownAppImage(env) ?? process.execPath, [], session);
  if (!hasElectronPackage()) return 'only the desktop app comes with Electron, and this copy is from npm';
  const slow = setTimeout(() => session.note('Downloading Electron, which happens only once…'), 5000);
  const electron = await electronBinary(signal).finally(() => clearTimeout(slow));
  if (electron === undefined) return "Electron's binary is not installed and could not be downloaded";
  return runWindow(electron, [appFolder], session);
}

async function runWindow(
  electron: string,
  args: string[],
  { env, signal }: CliContext,
): Promise<string | undefined> {
  // Chromium will not start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const started = performance.now();
  const child = spawn(electron, [...flags, ...args], {
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  signal.addEventListener('abort', () => child.kill());
  let complaints = '';
  child.stderr.on('data', (data: Buffer) => (complaints = (complaints + data.toString()).slice(-2000)));
  const [exitCode] = (await once(child, 'exit').catch(() => [1])) as [number | null];
  if (exitCode === 0 || signal.aborted) return undefined;
  const cause = shorten(oneLine(complaints.trim().split('\n').at(-1) ?? ''), 200) || 'it gave no reason';
  return `Electron ${performance.now() - started < START_UP_MS ? 'did not start' : 'crashed'} (${cause})`;
}

function hasElectronPackage(): boolean {
  const folders =
    createRequire(path.join(appFolder, 'package.json')).resolve.paths('electron/package.json') ?? [];
  return folders.some((folder) => existsSync(path.join(folder, 'electron')));
}

/** The `electron` package downloads its binary when first asked for it, noisily, so it is asked in a child. */
async function electronBinary(signal: AbortSignal): Promise<string | undefined> {
  const options = { cwd: appFolder, signal, timeout: DOWNLOAD_TIMEOUT_MS };
  const asked = await promisify(execFile)(process.execPath, ['-p', 'require("electron")'], options).catch(
    () => undefined,
  );
  const binary = asked?.stdout.trim().split('\n').at(-1);
  return binary && existsSync(binary) ? binary : undefined;
}
