import { stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { newError } from '#shared/errors';
import type { Services } from '../services';

const isFolder = async (folder: string): Promise<boolean> =>
  (await stat(folder).catch(() => undefined))?.isDirectory() === true;

/** A path as people paste it: perhaps in quotes, or starting with `~`. */
const resolveTyped = (typed: string): string =>
  path.resolve(
    typed
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2')
      .replace(/^~(?=$|[\\/])/, () => os.homedir()),
  );

/** The folder of tests that a path means, or else the remembered one. A project keeps its tests in `.maestro`. */
export async function findFolder({ home, tests }: Services, typed?: string): Promise<string> {
  const usual = path.join(home, 'flows');
  const given =
    typed === undefined ? ((await tests.read()).folder ?? usual) : typed.trim() ? resolveTyped(typed) : usual;
  // It is made when the first test is saved.
  if (given === usual) return usual;
  if (!(await isFolder(given)))
    throw newError.USAGE(`There is no folder ${given}.`, 'Check the path, or choose another folder.');
  const inner = path.join(given, '.maestro');
  return (await isFolder(inner)) ? inner : given;
}

export const isWithin = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(path.join(folder, path.sep));

/** The window changes only what is inside the open folder. */
export function inside(folder: string, given: string): string {
  const file = path.resolve(given);
  if (file !== path.resolve(folder) && isWithin(path.resolve(folder), file)) return file;
  throw newError.USAGE(`${file} is not inside ${folder}.`, 'Open its folder first.');
}
