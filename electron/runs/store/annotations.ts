import path from 'node:path';
import { issuesOf, newError } from '#shared/errors';
import {
  type AnnotationChange,
  type Annotations,
  annotationsSchema,
  mergeNote,
} from '#shared/runs/annotations';
import { writeFileAtomic } from '../../system/atomic-write';
import { readText, unlessMissing } from '../../system/files';

export const ANNOTATIONS = 'annotations.json';

// Fields that a later release adds to the file are preserved.
const storedSchema = annotationsSchema.loose();

async function readStored(folder: string): Promise<Annotations> {
  const file = path.join(folder, ANNOTATIONS);
  const text = await unlessMissing(readText(file));
  try {
    return storedSchema.parse(JSON.parse(text ?? '{}'));
  } catch {
    const message = `The title, tags and notes of this run cannot be read (${file}).`;
    throw newError.RUN_DAMAGED(message, 'Correct or delete that file. It is left as it is.');
  }
}

export const readAnnotations = async (folder: string): Promise<Annotations> =>
  annotationsSchema.parse(await readStored(folder));

/** Calls must not overlap: see `Library`. */
export async function annotate(
  folder: string,
  change: AnnotationChange & Pick<Annotations, 'restoredAt' | 'bug'>,
): Promise<Annotations> {
  const old = await readStored(folder);
  const same = (tag: string) => (other: string) => tag.trim().toLowerCase() === other.trim().toLowerCase();
  const notes = Object.entries(change.notes ?? {}).map(([key, note]): [string, string] => {
    const [stored = '', before = stored] = [old.notes[key], change.notesBefore?.[key]];
    return [key, mergeNote(stored, before, note)];
  });
  const { data, error } = storedSchema.safeParse({
    ...old,
    title: (change.title ?? old.title)?.trim() || undefined,
    tags: [...old.tags, ...(change.tags ?? [])].filter(
      (tag, position, all) => all.findIndex(same(tag)) === position && !change.removeTags?.some(same(tag)),
    ),
    notes: Object.fromEntries(
      Object.entries({ ...old.notes, ...Object.fromEntries(notes) }).filter(([, note]) => note.trim() !== ''),
    ),
    bug: change.bug ?? old.bug,
    restoredAt: change.restoredAt ?? old.restoredAt,
  });
  if (error) throw newError.USAGE(`That cannot be saved (${issuesOf(error)}).`, 'Nothing was changed.');
  await writeFileAtomic(path.join(folder, ANNOTATIONS), JSON.stringify(data));
  return annotationsSchema.parse(data);
}
