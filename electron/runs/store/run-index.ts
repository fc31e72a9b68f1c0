import pLimit from 'p-limit';
import { createHash } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { version } from '../../../package.json';
import { RUN_FORMAT } from '#shared/runs/events';
import { type ListedRun, listedRunSchema } from '#shared/runs/summary';
import { writeFileAtomic } from '../../system/atomic-write';
import { readText, unlessMissing } from '../../system/files';
import { Thread } from '../../system/thread';
import type { jobs } from './listing.thread';

/** By folder name. `stamp` is the size and times of the run's files just before they were read. */
type Cache = Map<string, { stamp: string; run: ListedRun }>;

/** One long run takes tens of milliseconds to read. */
export const runReader = new Thread<typeof jobs>('listing');

/**
 * Lists a folder of runs, and reads only those that have changed since last time. Each entry of the cache is
 * checked against the disk before use, so it does not matter which process wrote it, or when.
 */
export class RunIndex {
  private readonly file: string;
  private readonly mutex = pLimit(1);
  private cache?: Cache;

  constructor(
    private readonly root: string,
    private readonly isLive: (name: string) => Promise<boolean>,
  ) {
    this.file = path.join(path.dirname(root), 'cache', `${path.basename(root)}.index`);
  }

  list(): Promise<ListedRun[]> {
    return this.mutex(() => this.scan());
  }

  private async scan(): Promise<ListedRun[]> {
    const old = this.cache ?? (await this.load());
    const cache: Cache = new Map();
    const entries = (await unlessMissing(readdir(this.root, { withFileTypes: true }))) ?? [];
    const folders = entries.filter((entry) => entry.isDirectory() && /^\w[\w-]*$/.test(entry.name));
    const names = folders.map(({ name }) => name);
    const stamps = await runReader.call('stampsOf', this.root, names);
    const limit = pLimit(16);
    const listing = names.map(async (name, position) => {
      const [known, stamp] = [old.get(name), stamps[position]];
      // A run seems incomplete for as long as its computer sleeps.
      if (known && known.stamp === stamp && !(known.run.cutOff && (await this.isLive(name)))) {
        cache.set(name, known);
        return known.run;
      }
      // Only changed runs are queued. Queueing thousands of cached ones would block the main thread.
      return limit(async () => {
        const alive = await this.isLive(name);
        const run = await runReader.call('listingOf', path.join(this.root, name), alive);
        if (run && stamp !== undefined && !alive && !mayPass(run)) cache.set(name, { stamp, run });
        return run;
      });
    });
    const listed = await Promise.all(listing);
    this.cache = cache;
    if (cache.size !== old.size || [...cache].some(([name, known]) => old.get(name) !== known)) {
      // A full or read-only disk only makes the next listing slow.
      await this.save(cache).catch(() => undefined);
    }
    return listed.filter((run) => run !== undefined).sort(newestFirst);
  }

  private async load(): Promise<Cache> {
    const [seal, body = ''] = (await readText(this.file).catch(() => '')).split('\n');
    return new Map(seal === sealOf(body) ? (JSON.parse(body) as Cache) : []);
  }

  private async save(cache: Cache): Promise<void> {
    const body = JSON.stringify([...cache]);
    await mkdir(path.dirname(this.file), { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.file, `${sealOf(body)}\n${body}`, { fsync: false });
  }
}

const newestFirst = ({ startedAt: a }: ListedRun, { startedAt: b }: ListedRun): number =>
  Number(a < b) - Number(a > b);

/** Breaks if the cache is damaged, or if it was written by a Tapwarden that reads runs differently. */
const sealOf = (body: string): string =>
  createHash('sha256')
    .update(JSON.stringify([version, RUN_FORMAT, z.toJSONSchema(listedRunSchema)]))
    .update(body)
    .digest('hex');

/** A disk error may be temporary, so it is not cached. */
const mayPass = ({ unreadable, unreadableAnnotations }: ListedRun): boolean =>
  [unreadable, unreadableAnnotations].some((problem) => problem?.code === 'FILE_ERROR');
