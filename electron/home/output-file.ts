import { randomBytes } from 'node:crypto';
import { lstat, mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { TapwardenError } from '../../shared/errors';
import { unlessMissing } from './data-folder';
import { rename } from './held-files';

/** Lets `write` fill a draft beside the file, which takes the file's name only once it is whole. */
export async function writeOutput<Result>(
  file: string,
  { replace }: { replace: boolean },
  write: (draft: string) => Promise<Result>,
): Promise<Result> {
  const requireRoom = async (): Promise<void> => {
    const found = await unlessMissing(lstat(file));
    if (found && !found.isFile())
      throw new TapwardenError('USAGE', `${file} is not a plain file.`, 'Give the name of a file.');
    if (found && !replace) {
      const next = 'Choose another name, or replace it with --force.';
      throw new TapwardenError('FILE_CHANGED', `${file} already exists.`, next);
    }
  };
  await requireRoom();
  await mkdir(path.dirname(file), { recursive: true });
  const draft = path.join(path.dirname(file), `.tapwarden-${randomBytes(6).toString('hex')}.part`);
  try {
    const result = await write(draft);
    await requireRoom();
    await rename(draft, file);
    return result;
  } finally {
    await rm(draft, { force: true });
  }
}
