import { createWriteStream } from 'node:fs';
import { lstat, mkdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, newError } from '#shared/errors';
import { count, megabytes, shorten } from '#shared/text';
import { requireFeature } from '../devices/device';
import { windowsMisreads } from '../system/file-names';
import { unlessMissing } from '../system/files';
import { type ExecutionContext, type Executors, resultOutput } from './executor';
import { placeOf } from './gestures';

/** The whole file is sent to the page in one message. */
const MAX_UPLOAD_BYTES = 25_000_000;
const MAX_NAME_LENGTH = 120;

/** The site chooses the name, so it must not name a folder, a hidden file, or a file that exists. */
async function freeFileIn(folder: string, offered: string, { hostPath }: ExecutionContext): Promise<string> {
  const plain = offered.replace(/[\\/<>:"|?*\p{Cc}]/gu, '_').replace(/^[. ]+/, '');
  const { name, ext } = path.parse(plain === '' || windowsMisreads(plain) ? 'download' : plain);
  for (let copy = 1; ; copy++) {
    const number = copy > 1 ? ` (${copy})` : '';
    const file = await hostPath(path.join(folder, `${shorten(name, MAX_NAME_LENGTH)}${number}${ext}`));
    if (!(await unlessMissing(lstat(file)))) return file;
  }
}

/** Files that a web page takes or gives. */
export const pageFileExecutors = {
  upload: async ({ local }, { device, signal, hostPath, uncover }) => {
    const file = await hostPath(local);
    const found = await unlessMissing(stat(file));
    if (!found?.isFile())
      throw newError.TRANSFER_FAILED(`There is no file ${file}.`, 'Give the path of one file.');
    if (found.size > MAX_UPLOAD_BYTES)
      throw newError.TRANSFER_FAILED(
        `${file} has ${megabytes(found.size)}, and the most for an upload is ${megabytes(MAX_UPLOAD_BYTES)}.`,
        'Use a smaller file.',
      );
    const [name, content] = [path.basename(file), await readFile(file, { signal })];
    const point = placeOf(await uncover(placeOf));
    await requireFeature(device, 'uploads').upload(point, { name, content }, signal);
    return { path: [point], confirm: () => `The page has ${name}, ${count(content.length, 'byte')}.` };
  },

  download: async ({ local = '.' }, context) => {
    const { device, signal, hostPath, uncover } = context;
    const given = await hostPath(local);
    const point = placeOf(await uncover(placeOf));
    const download = await requireFeature(device, 'downloads').download(point, signal);
    try {
      const isFolder = /[\\/.]$/.test(local) || (await unlessMissing(stat(given)))?.isDirectory();
      const file = isFolder ? await freeFileIn(local, download.name, context) : given;
      await mkdir(path.dirname(file), { recursive: true });
      const saved = createWriteStream(file);
      await pipeline(download.content, saved, { signal }).catch(async (error: unknown) => {
        if (saved.bytesWritten > 0) await rm(file, { force: true });
        signal.throwIfAborted();
        throw newError.TRANSFER_FAILED(`${file} was not saved (${messageOf(error)}).`, 'Give another path.');
      });
      const bytes = saved.bytesWritten;
      return {
        ...resultOutput(`Saved ${count(bytes, 'byte')} to ${file}`, { path: file, bytes }),
        path: [point],
      };
    } finally {
      await download.discard();
    }
  },
} satisfies Partial<Executors>;
