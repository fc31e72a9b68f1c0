import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type AnnotationChange, type Annotations, annotationsSchema } from '../../shared/runs/annotations';
import { readText, unlessMissing } from '../home/data-folder';

export const ANNOTATIONS = 'annotations.json';

export async function readAnnotations(folder: string): Promise<Annotations> {
  return annotationsSchema.parse(
    JSON.parse((await unlessMissing(readText(path.join(folder, ANNOTATIONS)))) ?? '{}'),
  );
}

export async function annotate(folder: string, change: AnnotationChange): Promise<Annotations> {
  const old = await readAnnotations(folder);
  const notes = Object.entries({ ...old.notes, ...change.notes }).filter(([, note]) => note.trim() !== '');
  const annotations = {
    ...old,
    title: (change.title ?? old.title) || undefined,
    tags: [...new Set(change.tags ?? old.tags)],
    notes: Object.fromEntries(notes),
  };
  await writeFileAtomic(path.join(folder, ANNOTATIONS), JSON.stringify(annotations));
  return annotations;
}
