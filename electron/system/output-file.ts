import { randomBytes } from 'node:crypto';
import { lstat, mkdir, open, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { TapwardenError } from '../../shared/errors';
import { rename } from './atomic-write';
import { unlessMissing } from './files';

/** How a file of each type begins. */
const beginnings = {
  PNG: /^\x89PNG/,
  MP4: /^[^]{4}ftyp/,
  'JUnit report': /<testsuite/,
  'self-test report': /^\{\s*"tapwarden"/,
  zip: /^PK/,
  html: /^\W*<!doctype html/i,
  markdown: /^\W*# /,
};

/** Throws if the file is there and holds something else, since a slip on the command line must not destroy it. */
export async function requireReplaceable(file: string, type: keyof typeof beginnings): Promise<void> {
  const found = await unlessMissing(stat(file));
  if (!found?.isFile() || found.size === 0) return;
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(512)).finally(() => handle.close());
  if (beginnings[type].test(buffer.toString('latin1'))) return;
  throw new TapwardenError(
    'FILE_CHANGED',
    `${file} exists and is of another type than ${type}, so it was not replaced.`,
    'Choose another name.',
  );
}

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
