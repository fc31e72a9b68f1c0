import { spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';
import { messageOf } from '#shared/errors';
import { adbNotFound, notStarted } from './errors';
import { type AdbLocation, findBinary } from './location';

const START_TIMEOUT_MS = 14_000;

/** Starts a server that outlives Tapwarden and inherits no console, pipe or folder from it. */
export async function startServer(location: AdbLocation): Promise<void> {
  const binary = findBinary(location);
  if (!binary) throw adbNotFound(location);
  const child = spawn(path.resolve(binary), ['-P', String(location.port), 'start-server'], {
    cwd: os.tmpdir(),
    stdio: 'ignore',
    windowsHide: true,
    timeout: START_TIMEOUT_MS,
  });
  const [code] = (await once(child, 'exit').catch((error: unknown) => {
    throw notStarted(binary, messageOf(error));
  })) as [number | null];
  if (code !== 0) throw notStarted(binary, code === null ? 'it did not finish' : `exit code ${code}`);
}
