import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { hasCode } from './files';

export type Environment = Record<string, string | undefined>;

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** When a process began, to the second. Unknown for one that has ended, and where there is no `ps`. */
export async function startOfProcess(pid: number): Promise<number | undefined> {
  const asked = promisify(execFile)('ps', ['-o', 'state=', '-o', 'etime=', '-p', String(pid)]);
  const { stdout } = await asked.catch(() => ({ stdout: '' }));
  // State Z has ended, and its parent has not collected it yet.
  const age = /^\s*[^Z\s]\S*\s+(?:(?:(\d+)-)?(\d+):)?(\d+):(\d+)/.exec(stdout);
  if (!age) return undefined;
  const [, days = 0, hours = 0, minutes = 0, seconds = 0] = age;
  return Date.now() - (((+days * 24 + +hours) * 60 + +minutes) * 60 + +seconds) * 1000;
}
