import { lstat, mkdir, open, stat } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { throughDraft } from './atomic-write';
import { unlessMissing } from './files';

/** How a file of each type begins. */
const beginnings = {
  PNG: /^\x89PNG/,
  MP4: /^[^]{4}ftyp/,
  'JUnit report': /<testsuite/,
  'self-test report': /^\{\s*"tapwarden"/,
  zip: /^PK/,
  xlsx: /^PK/,
  csv: /^\W*"Case ID"/,
  html: /^\W*<!doctype html/i,
  markdown: /^\W*# /,
};

/** Throws if the file exists and has another type, because a mistake on the command line must not destroy it. */
export async function requireReplaceable(file: string, type: keyof typeof beginnings): Promise<void> {
  const found = await unlessMissing(stat(file));
  if (!found?.isFile() || found.size === 0) return;
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(512)).finally(() => handle.close());
  if (beginnings[type].test(buffer.toString('latin1'))) return;
  throw newError.FILE_CHANGED(
    `${file} exists and is of another type than ${type}, so it was not replaced.`,
    'Choose another name.',
  );
}

/** Writes a file that the user has named, completely or not at all. */
export async function writeOutput<Result>(
  file: string,
  { replace }: { replace: boolean },
  write: (draft: string) => Promise<Result>,
): Promise<Result> {
  const requireRoom = async (): Promise<void> => {
    const found = await unlessMissing(lstat(file));
    if (found && !found.isFile())
      throw newError.USAGE(`${file} is not a plain file.`, 'Give the name of a file.');
    if (found && !replace) {
      const next = 'Choose another name, or replace it with --force.';
      throw newError.FILE_CHANGED(`${file} already exists.`, next);
    }
  };
  await requireRoom();
  await mkdir(path.dirname(file), { recursive: true });
  return throughDraft(file, async (draft) => {
    const result = await write(draft);
    await requireRoom();
    return result;
  });
}
