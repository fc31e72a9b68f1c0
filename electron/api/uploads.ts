import { createReadStream } from 'node:fs';
import { appendFile, mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { MAX_UPLOAD_BYTES, type Params, UPLOAD_PIECE } from '#shared/contract';
import { newError } from '#shared/errors';
import { windowsMisreads } from '../system/file-names';

/** Files to and from the window. A browser has no paths, so their bytes are sent in parts. */
export class Uploads {
  private root?: Promise<string>;

  /** Returns the path of the file so far. */
  async append({ upload, name, bytes }: Params<'uploads.append'>): Promise<string> {
    const folder = await this.folderOf(upload);
    const plain = name.replace(/[^\p{L}\p{N} ._-]|^\.|[. ]$/gu, '_');
    const file = path.join(folder, windowsMisreads(plain) ? `_${plain}` : plain);
    await mkdir(folder, { recursive: true });
    await appendFile(file, bytes);
    if ((await stat(file)).size <= MAX_UPLOAD_BYTES) return file;
    await this.discard(upload);
    throw newError.USAGE(`${name} is larger than 2 GB.`, 'Name it by its path instead.');
  }

  /** Where to put a file for the window to fetch. It is discarded like an upload. */
  async downloadFile(download: string): Promise<string> {
    return path.join(await this.folderOf(download), 'download');
  }

  async readDownload(download: string, at: number): Promise<Uint8Array> {
    return buffer(
      createReadStream(await this.downloadFile(download), { start: at, end: at + UPLOAD_PIECE - 1 }),
    );
  }

  async discard(upload: string): Promise<void> {
    await rm(await this.folderOf(upload), { recursive: true, force: true });
  }

  async close(): Promise<void> {
    if (this.root) await rm(await this.root, { recursive: true, force: true });
  }

  private async folderOf(upload: string): Promise<string> {
    return path.join(await (this.root ??= mkdtemp(path.join(os.tmpdir(), 'tapwarden-'))), upload);
  }
}
