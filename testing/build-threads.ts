import { build } from 'esbuild';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { nodeBundles, threads } from '../scripts/bundles.js';
import { writeFileAtomic } from '../electron/home/held-files';

/** Vitest's set-up. Threads run from their bundles even in a test, and other suites may be using those. */
export async function setup() {
  const { outputFiles } = await build({ ...nodeBundles(), entryPoints: threads(), write: false });
  for (const { path: file, text } of outputFiles) {
    await mkdir(path.dirname(file), { recursive: true });
    if (text !== (await readFile(file, 'utf8').catch(() => ''))) await writeFileAtomic(file, text);
  }
}
