import { createReadStream } from 'node:fs';
import { messageOf, TapwardenError } from '../../shared/errors';

/** Reads a file that the user named, or standard input for `-`, and stops as soon as it is too large. */
export async function readInput(file: string, largest: number): Promise<Buffer> {
  const name = file === '-' ? 'Standard input' : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (file === '-'
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > largest) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new TapwardenError('USAGE', `${name} cannot be read (${messageOf(error)}).`, 'Check the path.');
  }
  if (size > largest) {
    throw new TapwardenError(
      'USAGE',
      `${name} is larger than ${largest} bytes.`,
      'Check that it is the right file.',
    );
  }
  return Buffer.concat(chunks);
}
