import pLimit from 'p-limit';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { errorInfoOf, newError } from '#shared/errors';
import type { AnnotationChange, Annotations } from '#shared/runs/annotations';
import { DAY_MS, isExpired, type Moved, TRASH_DAYS } from '#shared/runs/retention';
import { quoted } from '#shared/text';
import type { Locks } from '../../storage/locks';
import type { Secrets } from '../../storage/secrets';
import { rename } from '../../system/atomic-write';
import { annotate, readAnnotations } from '../store/annotations';
import type { RunStore } from '../store/run-store';
import { Trash } from './trash';

export class Library {
  readonly trash: Trash;
  private readonly mutex = pLimit(1);

  constructor(
    home: string,
    private readonly runs: RunStore,
    private readonly locks: Locks,
    private readonly secrets: Secrets,
  ) {
    this.trash = new Trash(home);
  }

  async annotations(id: string): Promise<Annotations> {
    return readAnnotations(await this.runs.folderToChange(id));
  }

  annotate(
    id: string,
    { title, tags, removeTags, notes, notesBefore, bug }: AnnotationChange & Pick<Annotations, 'bug'>,
  ): Promise<Annotations> {
    return this.changing(async () => {
      await this.secrets.load();
      const mask = this.secrets.mask;
      const masked = (texts: Annotations['notes'] = {}): Annotations['notes'] =>
        Object.fromEntries(Object.entries(texts).map(([key, note]) => [key, mask(note)]));
      return annotate(await this.runs.folderToChange(id), {
        title: title && mask(title),
        tags: tags?.map((tag) => mask(tag)),
        removeTags,
        bug,
        notes: masked(notes),
        notesBefore: masked(notesBefore),
      });
    });
  }

  /** Resolves when every change that was asked for has ended. */
  settled(): Promise<void> {
    return this.mutex(() => undefined);
  }

  delete(ids: string[]): Promise<Moved> {
    return this.changing(() => moveEach(ids, (id) => this.putInTrash(id)));
  }

  /** Of several deleted runs with one id, `deletedAt` chooses one. Without it, the one that was deleted last comes back. */
  restore(ids: string[], deletedAt?: string): Promise<Moved> {
    return this.changing(async () => {
      const items = (await this.trash.items()).filter(
        ({ deletedMs }) => deletedAt === undefined || deletedMs === Date.parse(deletedAt),
      );
      const trashed = new Map(items.reverse().map(({ id, folder }) => [id, folder]));
      return moveEach(ids, (id) => this.bringBack(id, trashed.get(id)));
    });
  }

  /** Permanently deletes what was trashed before that time, except a run that is being restored. */
  emptyTrash(before?: number): Promise<void> {
    return this.changing(() => this.trash.empty(before));
  }

  /** Moves runs older than `keepDays` to the trash, and deletes expired runs from the trash. */
  async applyRetention(keepDays: number | undefined): Promise<Moved> {
    await this.emptyTrash(Date.now() - TRASH_DAYS * DAY_MS);
    if (keepDays === undefined) return { moved: [], refused: [] };
    // The first listing may be slow, so it is not the one that others wait for.
    await this.runs.list();
    return this.changing(async () => {
      const expired = (await this.runs.list()).filter((run) => isExpired(run, keepDays));
      return moveEach(
        expired.map(({ id }) => id),
        (id) => this.putInTrash(id),
      );
    });
  }

  /** Changes keep their order within a process, and use a lock across processes. */
  private changing<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.mutex(() => this.locks.during('library', work));
  }

  private async putInTrash(id: string): Promise<void> {
    const folder = await this.runs.folderToChange(id);
    if (await this.runs.isLive(id))
      throw newError.RUN_ACTIVE(`Run ${id} is still running.`, 'Stop it, or wait until it ends.');
    await this.trash.put(id, folder);
  }

  private async bringBack(id: string, trashed: string | undefined): Promise<void> {
    if (trashed === undefined) {
      const next = `A deleted run is kept for ${TRASH_DAYS} days. List them with "tapwarden runs trash".`;
      throw newError.RUN_NOT_FOUND(`There is no run ${quoted(id)} in the trash.`, next);
    }
    const folder = this.runs.folderOf(id);
    if (existsSync(folder))
      throw newError.USAGE(
        `The library has a run ${id} already.`,
        'The deleted one stays in the trash. To restore it, delete the other one first.',
      );
    await mkdir(path.dirname(folder), { recursive: true, mode: 0o700 });
    await rename(trashed, folder);
    // Otherwise retention would trash it again at once. A run with damaged annotations is always kept.
    await annotate(folder, { restoredAt: new Date().toISOString() }).catch(() => undefined);
  }
}

async function moveEach(ids: string[], move: (id: string) => Promise<void>): Promise<Moved> {
  const tried = await pLimit(16).map([...new Set(ids)], (id) =>
    move(id).then(
      () => id,
      (error: unknown) => ({ id, problem: errorInfoOf(error) }),
    ),
  );
  return {
    moved: tried.filter((each) => typeof each === 'string'),
    refused: tried.filter((each) => typeof each !== 'string'),
  };
}
