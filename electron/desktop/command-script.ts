import { lstat, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { commandLine } from '../devices/android/adb/quote';
import { writeFileAtomic } from '../system/atomic-write';
import { readText, unlessMissing } from '../system/files';

const HEAD = '#!/bin/sh\n# The command line of the Tapwarden app, which wrote this file.\n';
const MAX_SCRIPT_BYTES = 16 * 1024;

/** A `tapwarden` command for Linux and macOS, which hands over to the launcher inside the app. */
export const launcherScript = (resources: string): string =>
  `${HEAD}exec ${commandLine([path.join(resources, 'bin', 'tapwarden')])} "$@"\n`;

/** The same for an AppImage, which is mounted at a new place each time and names that place in APPDIR. */
export function appImageScript(appImage: string): string {
  const start = 'require(process.env.APPDIR + "/resources/app.asar/dist/cli/main.cjs")';
  // Unless it sees --no-sandbox, AppRun may put it first, where Node refuses it. Here it takes the place of the script's
  // name.
  const words = [appImage, '-e', start, '--', '--no-sandbox'];
  return `${HEAD}ELECTRON_RUN_AS_NODE=1 exec ${commandLine(words)} "$@"\n`;
}

/** Throws if the file is there and is not one of these scripts: it may be a copy from npm. */
export async function refuseForeign(file: string): Promise<void> {
  const found = await unlessMissing(lstat(file));
  if (!found) return;
  if (found.isFile() && found.size < MAX_SCRIPT_BYTES && (await readText(file)).startsWith(HEAD)) return;
  throw newError.FILE_ERROR(
    `${file} is already there, and this app did not write it.`,
    'Keep using that one, or remove it and try again.',
  );
}

export async function writeScript(file: string, script: string): Promise<void> {
  await refuseForeign(file);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(file, script, { mode: 0o755 });
}
