import { randomBytes, randomInt } from 'node:crypto';
import { mkdir, readdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newError } from '#shared/errors';
import { poll } from '#shared/poll';
import { unlessMissing } from '../system/files';
import { sha256 } from '../system/hash';
import { processExists, startOfProcess } from '../system/processes';

export type Release = () => Promise<void>;

interface Holder {
  pid: number;
  /** The command that the process runs, or `window`. */
  role: string;
}

const [HEARTBEAT_MS, SILENT_AFTER_MS] = [5000, 30_000];
const MAX_RETRY_MS = 30;
const MAX_WAIT_MS = 60_000;

/** This process's own files need no guessing. */
const held = new Set<string>();

export function formatHolder({ pid, role }: Holder): string {
  if (pid === process.pid) return 'another run or action of this Tapwarden';
  return `${role === 'window' ? 'the Tapwarden window' : `"tapwarden ${role}"`} (process ${pid})`;
}

/**
 * Named locks across processes, which end with the process that holds them. To take a lock, a process creates an empty
 * file, `<lock>.<process id>.<role>.<random>`, and has the lock if no other live process has such a file. No name is
 * used twice, so deleting a dead holder's file never removes the next holder's lock. That can happen in libraries that
 * use one file name for all holders.
 */
export class Locks {
  role = 'window';
  private readonly folder: string;

  constructor(
    home: string,
    private readonly silentAfterMs = SILENT_AFTER_MS,
  ) {
    this.folder = path.join(home, 'locks');
  }

  /** Returns the way to release it, or else whoever has it. */
  async take(name: string): Promise<Release | Holder> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    for (;;) {
      const holder = await this.holderOf(name);
      if (holder) return holder;
      const own = [keyOf(name), process.pid, this.role, randomBytes(6).toString('hex')].join('.');
      const release = await hold(path.join(this.folder, own));
      const rival = await this.holderOf(name, own).catch(async (error: unknown) => {
        await release();
        throw error;
      });
      if (!rival) return release;
      // Two processes tried at once, and each may have seen the other.
      await release();
      await sleep(randomInt(MAX_RETRY_MS));
    }
  }

  /** Waits for the lock. Only for short work. */
  async during<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const { value: taken } = await poll(() => this.take(name), {
      until: (each) => typeof each === 'function',
      timeoutMs: MAX_WAIT_MS,
      intervalMs: randomInt(MAX_RETRY_MS),
    });
    if (typeof taken === 'function') return work().finally(taken);
    const message = `The ${name} cannot be changed while ${formatHolder(taken)} is changing it.`;
    throw newError.FILE_ERROR(message, 'Resume that process if it is suspended, or end it.');
  }

  async holderOf(name: string, except?: string): Promise<Holder | undefined> {
    const wanted = keyOf(name);
    for (const entry of (await unlessMissing(readdir(this.folder))) ?? []) {
      const [key, pid = '', role] = entry.split('.');
      if (key !== wanted || role === undefined || entry === except) continue;
      const file = path.join(this.folder, entry);
      if (await isAlive(Number(pid), file, this.silentAfterMs)) return { pid: Number(pid), role };
      await remove(file);
    }
    return undefined;
  }
}

const keyOf = (name: string): string => sha256(name).slice(0, 24);

const remove = (file: string): Promise<void> => rm(file, { force: true }).catch(() => undefined);

async function hold(file: string): Promise<Release> {
  held.add(path.basename(file));
  await writeFile(file, '');
  const beat = (): void => void utimes(file, new Date(), new Date()).catch(() => undefined);
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    held.delete(path.basename(file));
    return remove(file);
  };
}

async function isAlive(pid: number, file: string, silentAfterMs: number): Promise<boolean> {
  if (pid === process.pid) return held.has(path.basename(file));
  const lastBeat = (await unlessMissing(stat(file)))?.mtimeMs;
  if (lastBeat === undefined || !processExists(pid)) return false;
  if (Date.now() - lastBeat < silentAfterMs) return true;
  // A holder that is suspended will continue where it left off. A younger process has only inherited its id.
  return ((await startOfProcess(pid)) ?? Infinity) < lastBeat + 2000;
}
