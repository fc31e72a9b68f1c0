import pLimit from 'p-limit';
import { createHash } from 'node:crypto';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { type Draft, draftSchema } from '#shared/methods/flows';
import { writeFileAtomic } from '../system/atomic-write';
import { readText, unlessMissing } from '../system/files';

const storedSchema = draftSchema.extend({ file: z.string() });

/** Unsaved edits of tests, one JSON file each, so that they survive a reload, a quit and a crash. */
export class Drafts {
  private readonly folder: string;
  private readonly mutex = pLimit(1);

  constructor(home: string) {
    this.folder = path.join(home, 'drafts');
  }

  /** By the path of their test. It waits for the changes that were asked for before it. */
  all(): Promise<Map<string, Draft>> {
    return this.mutex(async () => {
      const drafts = new Map<string, Draft>();
      for (const name of (await unlessMissing(readdir(this.folder))) ?? []) {
        // A damaged draft stays on the disk, and does not hide the others.
        const stored = await readText(path.join(this.folder, name))
          .then((text) => storedSchema.parse(JSON.parse(text)))
          .catch(() => undefined);
        if (stored && name.endsWith('.json'))
          drafts.set(stored.file, { text: stored.text, saved: stored.saved });
      }
      return drafts;
    });
  }

  /** Removes the draft if there is none, or if it changes nothing. */
  set(file: string, draft?: Draft): Promise<void> {
    const own = path.join(this.folder, `${createHash('sha256').update(file).digest('hex')}.json`);
    return this.mutex(async () => {
      if (!draft || draft.text === draft.saved) return rm(own, { force: true });
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      // It is written at every key, which waiting for the disk would slow down.
      await writeFileAtomic(own, JSON.stringify({ file, ...draft }), { mode: 0o600, fsync: false });
    });
  }
}
