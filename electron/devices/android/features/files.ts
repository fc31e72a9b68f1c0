import { createReadStream, createWriteStream } from 'node:fs';
import { lstat, mkdir, readdir, stat } from 'node:fs/promises';
import path, { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { newError, TapwardenError } from '#shared/errors';
import { throughDraft } from '../../../system/atomic-write';
import { isUsablePath } from '../../../system/file-names';
import { unlessMissing } from '../../../system/files';
import type { FileTransfer, TransferOptions, Transferred } from '../../device';
import type { Shell } from '../adb/shell';
import { CHUNK, type Kind, Sync } from '../adb/sync';

const MEDIA = /\.(png|jpe?g|gif|webp|heic|mp4|webm|mp3|m4a|ogg)$/i;

const missing = (what: string): TapwardenError =>
  newError.TRANSFER_FAILED(`${what} does not exist.`, 'Check the path.');

/** Streams files and folders both ways. Links inside a folder are skipped. */
export class Files implements FileTransfer {
  constructor(private readonly shell: Shell) {}

  async push(
    local: string,
    remote: string,
    options: TransferOptions & { isMedia?: boolean },
  ): Promise<Transferred> {
    const { signal } = options;
    if (!(await unlessMissing(stat(local)))) throw missing(local);
    if (!posix.isAbsolute(remote)) {
      throw newError.TRANSFER_FAILED(
        `${remote} is not an absolute path.`,
        'Start it with /, as in /sdcard/Download.',
      );
    }
    const media: string[] = [];
    const result = await Sync.use(this.shell, signal, async (sync) => {
      const intoFolder = remote.endsWith('/') || (await sync.kind(remote)) === 'folder';
      const total = {
        path: intoFolder ? posix.join(remote, path.basename(local)) : remote,
        files: 0,
        bytes: 0,
      };
      const copy = async (from: string, to: string): Promise<void> => {
        const source = await stat(from);
        if (!source.isDirectory()) {
          await sync.send(
            to,
            source.mode,
            source.mtime,
            counted(createReadStream(from, { highWaterMark: CHUNK }), total, options),
          );
          if (options.isMedia ?? MEDIA.test(to)) media.push(to);
          return;
        }
        const entries = (await readdir(from, { withFileTypes: true })).filter(
          (entry) => entry.isFile() || entry.isDirectory(),
        );
        // A file brings its folders with it, so only an empty one has to be made.
        if (entries.length === 0) await this.shell.output(['mkdir', '-p', to], { signal });
        for (const { name } of entries) await copy(path.join(from, name), posix.join(to, name));
      };
      await copy(local, total.path);
      return total;
    });
    // The gallery and pickers show a file only once it has been scanned.
    for (const file of media) {
      const link = `file://${file.split('/').map(encodeURIComponent).join('/')}`;
      await this.shell.output(
        ['am', 'broadcast', '-a', 'android.intent.action.MEDIA_SCANNER_SCAN_FILE', '-d', link],
        { signal },
      );
    }
    return result;
  }

  pull(remote: string, local: string, options: TransferOptions): Promise<Transferred> {
    return Sync.use(this.shell, options.signal, async (sync) => {
      const kind = await sync.kind(remote);
      if (!kind) throw missing(`${remote} on the device`);
      const intoFolder = (await unlessMissing(stat(local)))?.isDirectory();
      const total = {
        path: intoFolder ? inside(local, posix.basename(posix.resolve('/', remote))) : local,
        files: 0,
        bytes: 0,
      };
      const copy = async (from: string, to: string, what: Kind): Promise<void> => {
        // It could lead out of the folder that was named.
        if (to !== local && (await unlessMissing(lstat(to)))?.isSymbolicLink())
          throw newError.TRANSFER_FAILED(`${to} is a link.`, 'Pull into another folder.');
        await mkdir(what === 'folder' ? to : path.dirname(to), { recursive: true });
        if (what !== 'folder') return saveWhole(counted(sync.receive(from), total, options), to);
        for (const entry of await sync.list(from)) {
          if (entry.kind !== 'other')
            await copy(posix.join(from, entry.name), inside(to, entry.name), entry.kind);
        }
      };
      await copy(remote, total.path, kind);
      return total;
    });
  }
}

async function* counted(
  chunks: AsyncIterable<Buffer>,
  total: Transferred,
  { onProgress }: TransferOptions,
): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    total.bytes += chunk.length;
    onProgress?.(total.bytes);
    yield chunk;
  }
  total.files++;
}

/** A name from the device must not lead out of the folder that it is saved in, or to something that is no file. */
function inside(folder: string, name: string): string {
  const file = path.join(folder, name);
  if (path.relative(folder, file) === name && path.basename(file) === name && isUsablePath(name)) return file;
  throw newError.TRANSFER_FAILED(
    `The name ${JSON.stringify(name)} cannot be used on this computer.`,
    'Pull that file by itself, under another name.',
  );
}

/** A transfer that breaks off leaves an older file of that name as it was. */
const saveWhole = (chunks: AsyncIterable<Buffer>, file: string): Promise<void> =>
  throughDraft(file, (draft) => pipeline(chunks, createWriteStream(draft)));
