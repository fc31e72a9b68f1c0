import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';
import { foldRun } from '#shared/runs/fold';
import { type ListedRun, summarise } from '#shared/runs/summary';
import { hasCode, readText } from '../../system/files';
import { ANNOTATIONS, readAnnotations } from './annotations';
import { LOG, parseLog, withStatus } from './log-parser';

const problemOf = (error: unknown): ErrorInfo => errorInfoOf(error);

function bytesIn(folder: string): number {
  const sizes = readdirSync(folder).map(
    (name) => statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Reads all that the library shows of one folder. Returns nothing if it contains no run, or none yet. */
export async function listingOf(folder: string, alive: boolean): Promise<ListedRun | undefined> {
  const id = path.basename(folder);
  const annotations = await readAnnotations(folder).catch((error: unknown) => ({
    tags: [],
    notes: {},
    unreadableAnnotations: problemOf(error),
  }));
  let bytes = 0;
  try {
    bytes = bytesIn(folder);
    const text = await readText(path.join(folder, LOG));
    if (alive && !text.includes('\n')) return undefined;
    const log = withStatus(parseLog(text, id), alive);
    return { ...summarise(foldRun(log)), id, cutOff: log.abandoned, bytes, ...annotations };
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    const unreadable = problemOf(error);
    return {
      id,
      goal: '',
      device: '',
      deviceId: '',
      simulated: false,
      apps: [],
      startedAt: '',
      steps: 0,
      outcome: null,
      reason: unreadable.message,
      crashed: false,
      unreadable,
      cutOff: false,
      bytes,
      ...annotations,
    };
  }
}

/** Synchronous, because with thousands of files the promises cost several times more than the calls. */
export function stampOf(folder: string): string | undefined {
  try {
    return [folder, path.join(folder, LOG), path.join(folder, ANNOTATIONS)]
      .map((file) => statSync(file, { throwIfNoEntry: false }))
      .map((stats) => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`)
      .join();
  } catch {
    return undefined;
  }
}
