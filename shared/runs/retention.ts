import { z } from 'zod';
import { errorInfoSchema } from '../errors';
import { count, megabytes } from '../text';
import { type ListedRun, listedRunSchema } from './summary';

export const DAY_MS = 24 * 60 * 60 * 1000;
/** How long a deleted run can be brought back. */
export const TRASH_DAYS = 7;

export const trashedRunSchema = listedRunSchema.extend({ deletedAt: z.string() });
export type TrashedRun = z.infer<typeof trashedRunSchema>;

/** What came of deleting or restoring several runs. One that is refused does not block the others. */
export const movedSchema = z.object({
  moved: z.array(z.string()),
  refused: z.array(z.object({ id: z.string(), problem: errorInfoSchema })),
});
export type Moved = z.infer<typeof movedSchema>;

/** Whether the retention setting takes this run. What cannot be read is kept, because it may be precious. */
export function isExpired(run: ListedRun, keepDays: number, now = Date.now()): boolean {
  const { outcome, title, tags, notes, unreadableAnnotations, importedAt, restoredAt, startedAt } = run;
  if (outcome === null || unreadableAnnotations) return false;
  if (title || run.bug || tags.length > 0 || Object.keys(notes).length > 0) return false;
  const since = [importedAt ?? startedAt, restoredAt].flatMap((at) =>
    at === undefined ? [] : Date.parse(at),
  );
  return Math.max(...since) < now - keepDays * DAY_MS;
}

export const bytesOf = (runs: ListedRun[]): number => runs.reduce((sum, { bytes }) => sum + bytes, 0);

export function formatSize(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? megabytes(bytes) : `${Math.ceil(bytes / 1e3)} kB`;
}

export const formatAmount = (runs: ListedRun[]): string =>
  `${count(runs.length, 'run')}, ${formatSize(bytesOf(runs))}`;
