import { randomBytes } from 'node:crypto';
import { open, realpath, rename as renameNow, rm, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import path from 'node:path';
import { hasCode, unlessMissing } from './files';

const PAUSES_MS = [20, 50, 100, 200, 400, 800];

/** Windows refuses a rename while a virus scanner or a reader has either file open, which seldom lasts. */
export async function retryOnBusy(work: () => Promise<void>, platform = process.platform): Promise<void> {
  for (const ms of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return await work();
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].some((code) => hasCode(error, code))) throw error;
      await sleep(ms);
    }
  }
  return work();
}

export const rename = (from: string, to: string): Promise<void> => retryOnBusy(() => renameNow(from, to));

interface WriteOptions {
  /** That of the file which it replaces, by default. */
  mode?: number;
  fsync?: boolean;
}

/** The write in progress for each file, so that writes keep their order. */
const writing = new Map<string, Promise<unknown>>();

/**
 * The file is replaced completely or not at all. The library write-file-atomic treats a short write, as on a nearly
 * full disk, as a complete one, and replaces the file with it.
 */
export function writeFileAtomic(
  file: string,
  data: string | Uint8Array,
  options: WriteOptions = {},
): Promise<void> {
  const written = Promise.resolve(writing.get(file)).then(() => replace(file, data, options));
  const over: Promise<unknown> = written
    .catch(() => undefined)
    .then(() => writing.get(file) === over && writing.delete(file));
  writing.set(file, over);
  return written;
}

async function replace(
  file: string,
  data: string | Uint8Array,
  { mode, fsync = true }: WriteOptions,
): Promise<void> {
  // A link stays a link.
  const target = (await unlessMissing(realpath(file))) ?? file;
  const wantedMode = mode ?? (await unlessMissing(stat(target)))?.mode;
  await throughDraft(target, async (draft) => {
    const handle = await open(draft, 'wx', wantedMode);
    try {
      await handle.writeFile(data);
      if (wantedMode !== undefined) await handle.chmod(wantedMode).catch(() => undefined);
      if (fsync) await handle.sync();
    } finally {
      await handle.close();
    }
  });
}

/** Lets `write` fill a draft beside the file, which takes the file's name only once it is complete. */
export async function throughDraft<Result>(
  file: string,
  write: (draft: string) => Promise<Result>,
): Promise<Result> {
  const draft = path.join(path.dirname(file), `.tapwarden-${randomBytes(6).toString('hex')}.part`);
  try {
    const result = await write(draft);
    await rename(draft, file);
    return result;
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
