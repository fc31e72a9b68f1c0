import { rename as renameNow } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import writeNow from 'write-file-atomic';
import { hasCode } from './data-folder';

const PAUSES_MS = [20, 50, 100, 200, 400, 800];

/** Windows refuses a rename while a virus scanner or a reader has either file open, which seldom lasts. */
export async function onceLetGo(work: () => Promise<void>, platform = process.platform): Promise<void> {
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

export const rename = (from: string, to: string): Promise<void> => onceLetGo(() => renameNow(from, to));

export const writeFileAtomic = (
  file: string,
  data: string | Buffer,
  options?: writeNow.Options,
): Promise<void> => onceLetGo(() => writeNow(file, data, options));
