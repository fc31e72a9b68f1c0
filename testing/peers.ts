import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { start } from './processes';

/** Installs an npm package outside the project, once: the folder is kept between runs. Gives the package's folder. */
export async function installPeer(name: string, version: string) {
  const folder = path.join(os.tmpdir(), 'tapwarden-peers', `${path.basename(name)}-${version}`);
  const receipt = path.join(folder, 'installed');
  if (!existsSync(receipt)) {
    mkdirSync(folder, { recursive: true });
    const options = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
    const { code, stderr } = await start('npm', ['install', ...options, `${name}@${version}`]).ended;
    if (code !== 0) throw new Error(`npm could not install ${name}@${version}:\n${stderr}`);
    writeFileSync(receipt, '');
  }
  return path.join(folder, 'node_modules', name);
}
