import { cp, lstat, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { z } from 'zod';
import { newError } from '#shared/errors';
import { draftSchema } from '#shared/methods/flows';
import { DAY_MS, TRASH_DAYS } from '#shared/runs/retention';
import { flowFilesIn } from '../../flows/parse/discovery';
import { readText, unlessMissing } from '../../system/files';
import type { Services } from '../services';
import { isWithin } from './folder';

const recordSchema = z.object({ path: z.string(), drafts: z.array(z.tuple([z.string(), draftSchema])) });
const RECORD = 'deleted.json';
const CONTENT = 'content';
const COPY = { recursive: true, verbatimSymlinks: true, force: false, errorOnExist: true };

const rootIn = (home: string): string => path.join(home, 'deleted-tests');

/** The tree shows only tests, so nobody could see what else a folder would take with it. */
async function requireOnlyTests(folder: string): Promise<void> {
  const tests = new Set(await flowFilesIn(folder));
  const all = await glob('**', { cwd: folder, absolute: true, dot: true, ignore: ['**/.DS_Store'] });
  const other = all.map((each) => path.resolve(each)).find((file) => !tests.has(file));
  if (other !== undefined)
    throw newError.USAGE(
      `The folder also contains ${path.relative(folder, other)}, which is not a test.`,
      'Delete its tests one by one, or delete the folder in your file manager.',
    );
}

/** Moves a test or a folder, with its drafts, into the data folder. Returns the id that restores it. */
export async function deleteTest({ home, drafts }: Services, target: string): Promise<string> {
  const found = await unlessMissing(lstat(target));
  if (found?.isDirectory()) await requireOnlyTests(target);
  const root = rootIn(home);
  await mkdir(root, { recursive: true, mode: 0o700 });
  for (const name of await readdir(root))
    if (parseInt(name) < Date.now() - TRASH_DAYS * DAY_MS)
      await rm(path.join(root, name), { recursive: true, force: true });

  const own = [...(await drafts.all())].filter(([file]) => isWithin(target, file));
  const kept = await mkdtemp(path.join(root, `${Date.now()}-`));
  await writeFile(path.join(kept, RECORD), JSON.stringify({ path: target, drafts: own }));
  // The data folder may be on another disk, where renaming fails.
  if (found) await cp(target, path.join(kept, CONTENT), COPY);
  await rm(target, { recursive: true, force: true });
  for (const [file] of own) await drafts.set(file);
  return path.basename(kept);
}

export async function restoreTest({ home, drafts }: Services, id: string): Promise<string> {
  const kept = path.join(rootIn(home), id);
  const record = recordSchema.parse(JSON.parse(await readText(path.join(kept, RECORD))));
  if (await unlessMissing(lstat(record.path)))
    throw newError.FILE_CHANGED(`There is a new ${record.path} now.`, 'Rename it, then undo again.');
  if (await unlessMissing(lstat(path.join(kept, CONTENT))))
    await cp(path.join(kept, CONTENT), record.path, COPY);
  for (const [file, draft] of record.drafts) await drafts.set(file, draft);
  await rm(kept, { recursive: true, force: true });
  return record.path;
}
