import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';

export interface Entry {
  /** Missing for a folder. */
  data?: Buffer;
  mode: number;
  modified: number;
}

/** Its message is what the C library would say. */
export class FileError extends Error {}

export const STORAGE_BYTES = 256 * 1024 * 1024;
const WRITABLE = ['/sdcard/', '/data/local/tmp/'];
const [FOLDER, FILE] = [0o040771, 0o100000];

const now = (): number => Math.floor(Date.now() / 1000);
const absolute = (path: string): string =>
  posix.resolve('/', path).replace(/^\/storage\/emulated\/0(?=\/|$)/, '/sdcard');

export class Files {
  private readonly entries = new Map<string, Entry>(
    [
      '/',
      '/data',
      '/data/local',
      '/data/local/tmp',
      '/sdcard',
      '/sdcard/DCIM',
      '/sdcard/Download',
      '/system',
    ].map((path) => [path, { mode: FOLDER, modified: now() }]),
  ).set('/proc/sys/kernel/random/boot_id', {
    data: Buffer.from(`${randomUUID()}\n`),
    mode: FILE | 0o444,
    modified: now(),
  });

  stat(path: string): Entry | undefined {
    return this.entries.get(absolute(path));
  }

  read(path: string): Buffer {
    const entry = this.stat(path);
    if (!entry?.data) throw new FileError(entry ? 'Is a directory' : 'No such file or directory');
    return entry.data;
  }

  list(folder: string): string[] {
    const parent = absolute(folder);
    return [...this.entries.keys()]
      .filter((path) => path !== '/' && posix.dirname(path) === parent)
      .map((path) => posix.basename(path))
      .sort();
  }

  write(path: string, data: Buffer, permissions = 0o660, modified = now()): void {
    const existing = this.stat(path);
    if (existing && !existing.data) throw new FileError('Is a directory');
    if (this.stat(posix.dirname(absolute(path)))?.mode !== FOLDER)
      throw new FileError('No such file or directory');
    const used = [...this.entries.values()].reduce((sum, entry) => sum + (entry.data?.length ?? 0), 0);
    if (used + data.length > STORAGE_BYTES) throw new FileError('No space left on device');
    this.entries.set(writable(path), { data, mode: FILE | (permissions & 0o777), modified });
  }

  /** Puts a file where the shell can read it but not write. */
  addSystemFile(path: string, data: Buffer): void {
    this.entries.set(path, { data, mode: FILE | 0o444, modified: now() });
  }

  makeFolders(path: string): void {
    const existing = this.stat(path);
    if (existing?.data) throw new FileError('Not a directory');
    if (existing) return;
    const folder = writable(path);
    this.makeFolders(posix.dirname(folder));
    this.entries.set(folder, { mode: FOLDER, modified: now() });
  }

  remove(path: string): void {
    const target = writable(path);
    for (const known of this.entries.keys())
      if (`${known}/`.startsWith(`${target}/`)) this.entries.delete(known);
  }
}

function writable(path: string): string {
  const target = absolute(path);
  if (!WRITABLE.some((folder) => target.startsWith(folder))) throw new FileError('Read-only file system');
  return target;
}
