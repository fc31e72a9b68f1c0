import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import type { TrashedRun } from '#shared/runs/retention';
import { rename } from '../../system/atomic-write';
import { unlessMissing } from '../../system/files';
import { RunIndex } from '../store/run-index';

interface Item {
  id: string;
  deletedMs: number;
  folder: string;
}

/** Deleted runs, each in `trash/<time of deletion>-<id>/`, so that deleting is one rename. */
export class Trash {
  private readonly root: string;
  private readonly index: RunIndex;

  constructor(home: string) {
    this.root = path.join(home, 'trash');
    this.index = new RunIndex(this.root, () => Promise.resolve(false));
  }

  async put(id: string, folder: string): Promise<void> {
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    await rename(folder, path.join(this.root, `${Date.now()}-${id}`));
  }

  /** The latest deleted first. */
  async list(): Promise<TrashedRun[]> {
    const runs = new Map((await this.index.list()).map((run) => [run.id, run]));
    return (await this.items()).flatMap(({ id, deletedMs, folder }) => {
      const run = runs.get(path.basename(folder));
      return run ? { ...run, id, deletedAt: new Date(deletedMs).toISOString() } : [];
    });
  }

  /** Removes permanently what was deleted before that time. */
  async empty(before = Infinity): Promise<void> {
    const old = (await this.items()).filter(({ deletedMs }) => deletedMs < before);
    for (const { folder } of old) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    // Their goals and notes leave the cache too.
    if (old.length > 0) await this.index.list();
  }

  /** The latest deleted first. */
  async items(): Promise<Item[]> {
    const items = ((await unlessMissing(readdir(this.root))) ?? []).flatMap((name) => {
      const [, time, id] = /^(\d{13})-(.+)$/.exec(name) ?? [];
      return id === undefined ? [] : { id, deletedMs: Number(time), folder: path.join(this.root, name) };
    });
    return items.sort((a, b) => b.deletedMs - a.deletedMs);
  }
}
