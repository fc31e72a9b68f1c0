import { createHash } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { check, lock } from 'proper-lockfile';
import { hasCode, readText, unlessMissing } from './data-folder';

export type Release = () => Promise<void>;

// A heartbeat catches a process id that was used again; the process id catches a crash without that wait.
const options = { realpath: false, stale: 30_000, update: 5000 };
const RETRY_MS = 15;

/** Named locks that hold across processes and end with the process that took them. */
export class Leases {
  private readonly folder: string;

  constructor(home: string) {
    this.folder = path.join(home, 'locks');
  }

  /** Undefined if somebody holds it. */
  async take(name: string): Promise<Release | undefined> {
    const ownerFile = this.ownerFile(name);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    if (await ownerIsDead(ownerFile)) {
      // Of several takers, only the one that removes the dead owner's file goes on to remove its lock.
      const removed = await unlessMissing(rm(ownerFile).then(() => true));
      if (removed) await rm(`${ownerFile}.lock`, { recursive: true, force: true });
    }
    try {
      // A laptop that slept misses heartbeats, which is no reason to crash.
      const unlock = await lock(ownerFile, { ...options, onCompromised: () => undefined });
      await writeFile(ownerFile, String(process.pid));
      return async () => {
        await rm(ownerFile, { force: true });
        await unlock().catch(() => undefined);
      };
    } catch (error) {
      if (hasCode(error, 'ELOCKED')) return undefined;
      throw error;
    }
  }

  /** Waits its turn, for work that takes a moment. */
  async during<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    let release: Release | undefined;
    while (!(release = await this.take(name))) await sleep(RETRY_MS);
    return work().finally(release);
  }

  async isHeld(name: string): Promise<boolean> {
    const ownerFile = this.ownerFile(name);
    return (await check(ownerFile, options)) && !(await ownerIsDead(ownerFile));
  }

  private ownerFile(name: string): string {
    return path.join(this.folder, createHash('sha256').update(name).digest('hex').slice(0, 24));
  }
}

async function ownerIsDead(ownerFile: string): Promise<boolean> {
  const pid = Number(await unlessMissing(readText(ownerFile)));
  if (!pid) return false;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return hasCode(error, 'ESRCH');
  }
}
