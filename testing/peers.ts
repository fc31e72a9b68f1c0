import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { start } from './processes';

/** Installs an npm package outside the project, once: the folder is kept between runs. Gives the package's folder. */
export async function installPeer(name: string, version: string) {
  const folder = path.join(os.tmpdir(), 'tapwarden-peers', `${path.basename(name)}@${version}`);
  if (!existsSync(folder)) {
    // Two test files may need it at the same time, so each installs into a folder of its own, and the first one wins.
    mkdirSync(path.dirname(folder), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    const options = ['--prefix', draft, '--ignore-scripts', '--no-audit', '--no-fund'];
    const { code, stderr } = await start('npm', ['install', ...options, `${name}@${version}`]).ended;
    if (code !== 0) throw new Error(`npm could not install ${name}@${version}:\n${stderr}`);
    try {
      renameSync(draft, folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(folder)) throw error;
    }
  }
  return path.join(folder, 'node_modules', name);
}
