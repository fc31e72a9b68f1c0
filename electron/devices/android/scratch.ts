import { randomUUID } from 'node:crypto';
import { processExists } from '../../home/processes';
import type { Shell } from './shell';

const FOLDER = '/data/local/tmp';
const OURS = /^tapwarden-(\d+)-[\da-f-]{36}\.\w+$/;

const inUse = new Set<string>();

/** A name for a passing file on a phone. It holds our process id, which tells later whether it was abandoned. */
export function scratchFile(extension: string): string {
  const file = `${FOLDER}/tapwarden-${process.pid}-${randomUUID()}.${extension}`;
  inUse.add(file);
  return file;
}

export const doneWith = (file: string): void => void inUse.delete(file);

/** The files that a crash of ours or a dropped link has left behind. */
export async function abandonedFiles(shell: Shell, signal: AbortSignal): Promise<string[]> {
  const output = await shell.output(['ls', FOLDER], { signal });
  return output.split(/\s+/).flatMap((name) => {
    const [pid, file] = [Number(OURS.exec(name)?.[1]), `${FOLDER}/${name}`];
    return pid && (pid === process.pid ? !inUse.has(file) : !processExists(pid)) ? file : [];
  });
}
