// Runs before anything is installed, so it uses only what Node brings.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program in the project's folder, and gives its exit code. */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options }).status ?? 1;
}

/** Installs what a folder's lock file names, even when a global install is what called us. */
export function npmCi(flags, cwd = root) {
  const command = `npm ci ${flags} --global=false --prefix=. --no-audit --no-fund --loglevel=error`;
  // On Windows npm is a batch file, which only a shell can run.
  return run(command, [], { shell: true, cwd });
}

export const readJson = (...parts) => JSON.parse(readFileSync(path.resolve(root, ...parts), 'utf8'));

const packagesIn = (file) => readJson(file).packages;

function isInstalled() {
  if (!existsSync(path.join(root, 'node_modules', '.package-lock.json'))) return false;
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([folder, { version, optional }]) => folder === '' || optional || installed[folder]?.version === version,
  );
}

/** Installs the dependencies unless they match the lock file. */
export function ensureInstalled() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(
      `Tapwarden needs Node 20.19 or later, and this is ${process.version}. See https://nodejs.org.`,
    );
    process.exit(1);
  }
  if (isInstalled()) return;
  console.error('Installing dependencies…');
  const status = npmCi('--include=dev');
  if (status !== 0) process.exit(status);
}

/** What to put before a command so that its windows open on a virtual display, where there is one. */
export async function onDisplay() {
  const { default: which } = await import('which');
  if (process.platform !== 'linux' || !which.sync('xvfb-run', { nothrow: true })) return [];
  // Left to itself, the server resets when its last window closes, and turns away one that opens meanwhile.
  return ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24 -noreset'];
}
