import { existsSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { start } from '../processes';

export async function succeed(command: string, args: string[], env = {}) {
  const { code, stdout, stderr } = await start(command, args, env).ended;
  if (code !== 0) throw new Error(`${path.basename(command)} failed:\n${(stdout + stderr).slice(-3000)}`);
}

/** A Python package outside the project. `install` uses the machine's Python 3.11 or later, once: the folder is kept. */
export function pythonPeer(name: string, version: string) {
  const folder = path.join(os.tmpdir(), 'tapwarden-peers', `${name}-${version}`);
  const program = (file: string) => path.join(folder, process.platform === 'win32' ? 'Scripts' : 'bin', file);
  async function install() {
    const receipt = path.join(folder, 'installed');
    if (existsSync(receipt)) return;
    await succeed('python3', ['-m', 'venv', folder]);
    await succeed(program('pip'), ['install', '--quiet', `${name}==${version}`]);
    writeFileSync(receipt, '');
  }
  return { program, install };
}
