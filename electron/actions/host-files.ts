import { lstat, mkdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { isUsablePath } from '../system/file-names';
import { unlessMissing } from '../system/files';

const OWN_FOLDER = `the "files" folder in Tapwarden's data folder`;

const isWithin = (folder: string, file: string): boolean =>
  path.join(file, path.sep).startsWith(path.join(folder, path.sep));

/** Keeps an agent's paths inside its folder, because text on a screen may have told it what to ask for. */
export async function confined(
  given: string,
  folder: string | undefined,
  called = OWN_FOLDER,
): Promise<string> {
  const file = path.resolve(folder ?? '', given);
  const outside = newError.PATH_NOT_ALLOWED(
    `An agent may use only ${called}, and ${given} is outside it.`,
    'Give a name within that folder.',
  );
  if (folder === undefined || !isWithin(folder, file)) throw outside;
  if (!isUsablePath(path.relative(folder, file)))
    throw newError.PATH_NOT_ALLOWED(`Windows cannot have a file named ${given}.`, 'Give another name.');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (!(await staysWithin(folder, file))) throw outside;
  return file;
}

/** Keeps a flow's paths inside its suite and its output folder, because it may be a stranger's. */
export async function confinedToSuite(file: string, folders: string[]): Promise<string> {
  for (const folder of folders) if (isWithin(folder, file) && (await staysWithin(folder, file))) return file;
  throw newError.PATH_NOT_ALLOWED(
    `A flow may use only its suite's folder and the output folder, and ${file} is outside them.`,
    'Move the file into the suite, run the folder that contains both, or change --output.',
  );
}

/** A link in the folder may lead out of it, and so may one whose target does not exist yet. */
async function staysWithin(folder: string, file: string): Promise<boolean> {
  let existing = file;
  while (!(await unlessMissing(lstat(existing)))) existing = path.dirname(existing);
  // A folder that does not exist yet contains no link.
  if (!isWithin(folder, existing)) return true;
  const real = await unlessMissing(realpath(existing));
  return real !== undefined && isWithin(await realpath(folder), real);
}
