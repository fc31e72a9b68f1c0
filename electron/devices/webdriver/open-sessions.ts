import path from 'node:path';
import { z } from 'zod';
import { JsonFile } from '../../storage/json-file';
import type { Locks, Release } from '../../storage/locks';

const entrySchema = z.object({ device: z.string(), address: z.string(), session: z.string() });
export type SessionEntry = z.infer<typeof entrySchema>;

const fileSchema = z.object({ sessions: z.array(entrySchema).default([]) });

const lockOf = ({ address, session }: SessionEntry): string => `session ${address} ${session}`;

/** The sessions that any Tapwarden process has open, so that the next one can end those of a process that was killed. */
export class OpenSessions {
  private readonly file: JsonFile<z.infer<typeof fileSchema>>;

  constructor(
    home: string,
    private readonly locks: Locks,
  ) {
    this.file = new JsonFile(
      path.join(home, 'webdriver-sessions.json'),
      fileSchema,
      locks,
      'list of sessions',
    );
  }

  /** Call the result when this process has done with the session. One that it could not end stays listed. */
  async add(entry: SessionEntry): Promise<(isEnded: boolean) => Promise<void>> {
    const release = await this.locks.take(lockOf(entry));
    await this.file.update(({ sessions }) => ({ sessions: [...sessions, entry] }));
    return async (isEnded) => {
      if (isEnded) await this.remove(entry);
      if (typeof release === 'function') await release();
    };
  }

  /** Calls `end` for each session that no live process has. It returns false to keep one for the next time. */
  async endLeftovers(end: (entry: SessionEntry) => Promise<boolean>): Promise<void> {
    const endOne = async (entry: SessionEntry, release: Release): Promise<void> => {
      try {
        if (await end(entry)) await this.remove(entry);
      } finally {
        await release();
      }
    };
    await Promise.all(
      (await this.file.read()).sessions.map(async (entry) => {
        const taken = await this.locks.take(lockOf(entry));
        if (typeof taken === 'function') await endOne(entry, taken);
      }),
    );
  }

  private remove(entry: SessionEntry): Promise<void> {
    return this.file.update(({ sessions }) => ({
      sessions: sessions.filter((other) => lockOf(other) !== lockOf(entry)),
    }));
  }
}
