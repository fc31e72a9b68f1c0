import { randomUUID } from 'node:crypto';
import { processExists } from '../../../system/processes';

export const TEMP_FOLDER = '/data/local/tmp';
const OURS = /^tapwarden-(\d+)-[\da-f-]{36}\.\w+$/;

const inUse = new Set<string>();

/** A name for a temporary file on a phone. It contains our process id, so that abandoned files can be found. */
export function tempFile(extension: string): string {
  const file = `${TEMP_FOLDER}/tapwarden-${process.pid}-${randomUUID()}.${extension}`;
  inUse.add(file);
  return file;
}

export const doneWith = (file: string): void => void inUse.delete(file);

/** The files in a listing of the folder that a crash or a disconnect has left behind. */
export function abandonedFiles(listing: string): string[] {
  return listing.split(/\s+/).flatMap((name) => {
    const [pid, file] = [Number(OURS.exec(name)?.[1]), `${TEMP_FOLDER}/${name}`];
    return pid && (pid === process.pid ? !inUse.has(file) : !processExists(pid)) ? file : [];
  });
}
