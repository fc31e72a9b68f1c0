import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { newError, TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';
import { isUsablePath } from '../../system/file-names';
import { unlessMissing } from '../../system/files';
import { processExists } from '../../system/processes';

export const MAX_BLOB_BYTES = 8 * 1024 ** 3;
const MAX_BLOBS = 100;
const PREFIX = 'blob:';

/** One client's files, known by id, for as long as the app runs. They are on disk, and only ever streamed. */
export class Blobs {
  private readonly files = new Map<string, string>();
  private readonly folder: string;

  constructor(home: string, client: string) {
    this.folder = path.join(home, 'blobs', `${process.pid}-${client}`);
  }

  /** Removes what an app that was killed has left. */
  static async sweep(home: string): Promise<void> {
    const root = path.join(home, 'blobs');
    for (const name of (await unlessMissing(readdir(root))) ?? [])
      if (!processExists(parseInt(name))) await rm(path.join(root, name), { recursive: true, force: true });
  }

  fileOf(id: string): string | undefined {
    return this.files.get(id);
  }

  /** Where a tool's path leads if it is `blob:ID`, or `blob:new` for one to be written. */
  readonly resolve = (given: string): Promise<string> | undefined => {
    if (!given.startsWith(PREFIX)) return undefined;
    const id = given.slice(PREFIX.length);
    if (id === 'new') return this.reserve('blob').then(({ file }) => file);
    const file = this.fileOf(id);
    return file
      ? Promise.resolve(file)
      : Promise.reject(newError.PATH_NOT_ALLOWED(`You have no blob ${quoted(id)}.`, 'Upload it again.'));
  };

  /** A text with each blob's id in place of its path. */
  readonly named = (text: string): string =>
    [...this.files].reduce((all, [id, file]) => all.replaceAll(file, PREFIX + id), text);

  async store(name: string, content: AsyncIterable<Buffer>): Promise<{ id: string; bytes: number }> {
    const { id, file } = await this.reserve(name);
    let bytes = 0;
    async function* bounded(): AsyncGenerator<Buffer> {
      for await (const chunk of content) {
        if ((bytes += chunk.length) > MAX_BLOB_BYTES) throw tooLarge();
        yield chunk;
      }
    }
    await pipeline(bounded(), createWriteStream(file)).catch(async (error: unknown) => {
      await this.remove(id);
      throw error;
    });
    return { id, bytes };
  }

  async remove(id: string): Promise<void> {
    if (this.files.delete(id)) await rm(path.join(this.folder, id), { recursive: true, force: true });
  }

  async clear(): Promise<void> {
    this.files.clear();
    await rm(this.folder, { recursive: true, force: true });
  }

  private async reserve(name: string): Promise<{ id: string; file: string }> {
    if (!/^(?!\.\.?$)[^/\\\0]{1,200}$/.test(name) || !isUsablePath(name))
      throw newError.PATH_NOT_ALLOWED(
        `${quoted(name)} cannot be a file's name.`,
        'Give one with no folders.',
      );
    if (this.files.size >= MAX_BLOBS)
      throw newError.TRANSFER_FAILED(`You have ${MAX_BLOBS} blobs already.`, 'Delete some first.');
    const id = randomUUID();
    const file = path.join(this.folder, id, name);
    this.files.set(id, file);
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    return { id, file };
  }
}

export const tooLarge = (): TapwardenError =>
  newError.TRANSFER_FAILED(`A blob may have ${MAX_BLOB_BYTES / 1024 ** 3} GB.`, 'Split the file.');
