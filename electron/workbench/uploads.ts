import { appendFile, mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { LARGEST_UPLOAD, type Params } from '../../shared/contract';
import { TapwardenError } from '../../shared/errors';

/** Files dropped on the window. A browser does not tell a file's path, so its bytes come over in pieces. */
export class Uploads {
  private root?: Promise<string>;

  /** Gives the path of the file so far. */
  async append({ upload, name, bytes }: Params<'uploads.append'>): Promise<string> {
    const folder = await this.folderOf(upload);
    const file = path.join(folder, name.replace(/[^\p{L}\p{N} ._-]|^\./gu, '_'));
    await mkdir(folder, { recursive: true });
    await appendFile(file, bytes);
    if ((await stat(file)).size <= LARGEST_UPLOAD) return file;
    await this.discard(upload);
    throw new TapwardenError('USAGE', `${name} is larger than 2 GB.`, 'Name it by its path instead.');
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
