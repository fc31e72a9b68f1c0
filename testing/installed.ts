import { exec } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { cleanEnv } from './processes';

/** A folder outside the checkout, whose name breaks careless quoting and encoding. */
export const awkwardFolder = () => realpathSync(mkdtempSync(path.join(os.tmpdir(), "Zoë's apps ")));

/** Runs a line in the system's shell, with `bin` first on the PATH, and gives what it printed. */
export async function typed(line: string, { cwd, bin = undefined, env = {} }) {
  const PATH = [bin, process.env.PATH].filter(Boolean).join(path.delimiter);
  return (await promisify(exec)(line, { cwd, env: { ...cleanEnv(), ...env, PATH } })).stdout;
}
