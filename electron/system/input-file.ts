import { createReadStream } from 'node:fs';
import { messageOf, newError } from '#shared/errors';
import { readUpTo } from './streams';

/** Reads a file that the user named, or standard input for `-`, and stops as soon as it is too large. */
export async function readInput(file: string, largest: number): Promise<Buffer> {
  const name = file === '-' ? 'Standard input' : file;
  const stream = file === '-' ? process.stdin : createReadStream(file);
  const bytes = await readUpTo(stream, largest).catch((error: unknown) => {
    throw newError.USAGE(`${name} cannot be read (${messageOf(error)}).`, 'Check the path.');
  });
  if (!bytes) {
    throw newError.USAGE(`${name} is larger than ${largest} bytes.`, 'Check that it is the right file.');
  }
  return bytes;
}
