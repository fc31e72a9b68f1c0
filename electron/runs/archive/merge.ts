import { lstat } from 'node:fs/promises';
import path from 'node:path';
import type { Imported } from '#shared/methods/exports';
import type { Annotations } from '#shared/runs/annotations';
import { quoted } from '#shared/text';
import { rename } from '../../system/atomic-write';
import { unlessMissing } from '../../system/files';
import type { Library } from '../library/library';
import { readAnnotations } from '../store/annotations';
import type { RunStore } from '../store/run-store';
import { filesNamedBy } from './contents';

/** Adds what an unpacked copy of a run has to the run that is here: its title, tags, notes and missing files. */
export async function mergeInto(
  { runs, library }: { runs: RunStore; library: Library },
  id: string,
  staged: string,
): Promise<Imported> {
  const [ours, theirs] = [await library.annotations(id), await readAnnotations(staged)];
  const warnings: string[] = [];
  const tags = theirs.tags.filter((tag) => !ours.tags.some((own) => own.toLowerCase() === tag.toLowerCase()));
  const notes = Object.entries(theirs.notes).filter(([key, note]) => !ours.notes[key]?.includes(note.trim()));
  // A note that continues ours replaces it. Any other is added below it.
  const before = notes.map(([key, note]) => [
    key,
    note.includes(ours.notes[key] ?? '') ? (ours.notes[key] ?? '') : '',
  ]);
  const title = ours.title ? undefined : theirs.title;
  if (ours.title && theirs.title && ours.title !== theirs.title)
    warnings.push(`The run keeps its title. In the zip it is ${quoted(theirs.title)}.`);
  const bug = ours.bug ? undefined : theirs.bug;
  if (title || bug || tags.length > 0 || notes.length > 0)
    await library.annotate(id, {
      title,
      bug,
      tags,
      notes: Object.fromEntries(notes),
      notesBefore: Object.fromEntries(before) as Annotations['notes'],
    });

  let files = 0;
  for (const name of new Set((await runs.read(id)).events.flatMap(filesNamedBy))) {
    const [from, to] = [path.join(staged, name), path.join(runs.folderOf(id), name)];
    if ((await unlessMissing(lstat(to))) || !(await unlessMissing(lstat(from)))) continue;
    await rename(from, to);
    files++;
  }
  return {
    id,
    isNew: false,
    added: { titles: title ? 1 : 0, tags: tags.length, notes: notes.length, files },
    warnings,
  };
}
