import { build } from 'esbuild';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { writeFileAtomic } from '../electron/system/atomic-write';
import { nodeBundles, threads } from '../scripts/bundles.js';
import { HELPER_APK, helperApk } from '../scripts/helper-apk.js';

/** Vitest's set-up. Threads run from their bundles even in a test, and other suites may be using those. */
export async function setup() {
  const { outputFiles } = await build({ ...nodeBundles(), entryPoints: threads(), write: false });
  for (const { path: file, contents } of [...outputFiles, { path: HELPER_APK, contents: helperApk() }]) {
    await mkdir(path.dirname(file), { recursive: true });
    const built = await readFile(file).catch(() => undefined);
    if (!built?.equals(contents)) await writeFileAtomic(file, contents);
  }
}
