import { existsSync, readFileSync } from 'node:fs';
import pLimit from 'p-limit';
import type { z } from 'zod';
import { newError } from '#shared/errors';
import { writeFileAtomic } from '../system/atomic-write';
import { readText, unlessMissing } from '../system/files';
import type { Locks } from './locks';

/** A file of the data folder that several processes change. A missing or empty file has the schema's defaults. */
export class JsonFile<Content> {
  private readonly mutex = pLimit(1);

  constructor(
    private readonly file: string,
    private readonly schema: z.ZodType<Content>,
    private readonly locks: Locks,
    private readonly lockName: string,
  ) {}

  async read(): Promise<Content> {
    return this.parse(await unlessMissing(readText(this.file)));
  }

  readSync(): Content {
    return this.parse(existsSync(this.file) ? readFileSync(this.file, 'utf8') : undefined);
  }

  private parse(text: string | undefined): Content {
    try {
      return this.schema.parse(JSON.parse(text?.trim() || '{}'));
    } catch {
      const message = `${this.file} is damaged, or was written by a newer Tapwarden.`;
      throw newError.INVALID_SETTINGS(message, 'Correct or delete it, or update Tapwarden.');
    }
  }

  update(change: (content: Content) => Partial<Content>): Promise<void> {
    const write = async (): Promise<void> => {
      const content = await this.read();
      const changed = this.schema.parse({ ...content, ...change(content) });
      await writeFileAtomic(this.file, `${JSON.stringify(changed, null, 2)}\n`, { mode: 0o600 });
    };
    return this.mutex(() => this.locks.during(this.lockName, write));
  }
}
