import os from 'node:os';
import path from 'node:path';
import { type Annotations, annotationsSchema } from '#shared/runs/annotations';
import type { RunEvent } from '#shared/runs/events';
import { count, escapeRegExp } from '#shared/text';
import { maskCredentials } from '../../masking/credentials';
import { type Rewrite, rewriteTexts } from '../../masking/texts';
import type { Secrets } from '../../storage/secrets';
import { readAnnotations } from '../store/annotations';
import type { RunStore } from '../store/run-store';

/** A run as it may leave this computer. Every export starts from one. */
export interface ShareableRun {
  id: string;
  folder: string;
  events: RunEvent[];
  abandoned: boolean;
  annotations: Annotations;
  /** Whether the stored log contains a secret, which was then not yet known to be one. */
  heldSecret: boolean;
  /** Those that are known now, which may be more than were known during the run. */
  secrets: Secrets;
  /** Masks secrets and this computer's folders. */
  redact: Rewrite;
  /** What the export lacks, and why. */
  warnings: Set<string>;
}

export const DAMAGED_FILES = 'Left out: files of this run that are missing or damaged.';

/** A flow is named from its own folder, and anything else from the data folder or the user's. */
export function folderHider(flows: string[], home: string): Rewrite {
  const standIns = [
    ...[...new Set(flows.map((file) => path.dirname(file)))].map((folder) => [folder, ''] as const),
    [home, `[data folder]${path.sep}`] as const,
    [os.homedir(), `~${path.sep}`] as const,
  ]
    .filter(([folder]) => path.isAbsolute(folder) && path.dirname(folder) !== folder)
    .sort(([a], [b]) => b.length - a.length)
    .map(
      ([folder, standIn]) =>
        [new RegExp(`(?<![\\w.-])${escapeRegExp(folder)}[\\\\/]`, 'g'), standIn] as const,
    );
  return (text) => standIns.reduce((rest, [folder, standIn]) => rest.replace(folder, standIn), text);
}

export async function readShareable(
  { runs, home, secrets }: { runs: RunStore; home: string; secrets: Secrets },
  id: string,
): Promise<ShareableRun> {
  await secrets.load({ again: true });
  const { events, abandoned, damagedLines } = await runs.read(id);
  const folder = runs.folderOf(id);
  const warnings = new Set<string>();
  if (damagedLines > 0) warnings.add(`Left out: ${count(damagedLines, 'damaged line')} of the log.`);
  const annotations = await readAnnotations(folder).catch(() => {
    warnings.add('Left out: the title, tags and notes, whose file is damaged.');
    return annotationsSchema.parse({});
  });
  const flows = events.flatMap((event) =>
    (event.type === 'run_started' || event.type === 'command_started') && event.file ? event.file : [],
  );
  const hideFolders = folderHider(flows, home);
  const redact: Rewrite = (text) => hideFolders(secrets.mask(text));
  return {
    id,
    folder,
    // The paths in a stack are the device's.
    events: events.map((event) =>
      rewriteTexts(event, event.type === 'crashed' ? (text) => maskCredentials(secrets.mask(text)) : redact),
    ),
    abandoned,
    heldSecret: JSON.stringify(rewriteTexts(events, secrets.mask)) !== JSON.stringify(events),
    annotations: rewriteTexts(annotations, redact),
    secrets,
    redact,
    warnings,
  };
}
