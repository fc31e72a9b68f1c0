import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { TapwardenError } from '../../shared/errors';
import { isUsablePath } from '../home/file-names';

/** Keeps a planner's paths inside its folder, since text on a screen may have told it what to ask for. */
export async function confined(given: string, folder: string | undefined): Promise<string> {
  const file = path.resolve(folder ?? '', given);
  if (folder === undefined || !(file + path.sep).startsWith(folder + path.sep)) {
    const message = `A planner may use only the "files" folder in Tapwarden's data folder, and ${given} is outside it.`;
    throw new TapwardenError('PATH_NOT_ALLOWED', message, 'Give a name within that folder.');
  }
  if (!isUsablePath(path.relative(folder, file)))
    throw new TapwardenError(
      'PATH_NOT_ALLOWED',
      `Windows cannot have a file named ${given}.`,
      'Give another name.',
    );
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return file;
}
