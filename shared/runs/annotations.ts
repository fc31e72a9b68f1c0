import { z } from 'zod';
import { issueLinkSchema } from '../bugs';

export const MAX_NOTE_LENGTH = 5000;
export const MAX_TITLE_LENGTH = 200;
export const MAX_TAG_LENGTH = 50;
export const MAX_TAGS = 50;

/** What a person adds to a run afterwards. The log itself never changes. */
export const annotationsSchema = z.object({
  /** Shown in place of the goal. */
  title: z.string().trim().max(MAX_TITLE_LENGTH).optional(),
  tags: z.array(z.string().trim().min(1).max(MAX_TAG_LENGTH)).max(MAX_TAGS).default([]),
  /** By step number, or by `check-N` for a check or a command: see `noteKeyOf`. */
  notes: z.record(z.string().regex(/^(check-)?\d{1,9}$/), z.string().max(MAX_NOTE_LENGTH)).default({}),
  /** The issue that was filed for it. */
  bug: issueLinkSchema.optional(),
  /** Set for a run that came from somebody else's zip, whose paths mean nothing here. */
  importedAt: z.string().optional(),
  /** When it last came back from the trash. */
  restoredAt: z.string().optional(),
});
export type Annotations = z.infer<typeof annotationsSchema>;

/** What is left out stays as it is. An empty title or note is removed. */
export const annotationChangeSchema = z.object({
  title: annotationsSchema.shape.title,
  /** Added to those it has, so that two people who tag at once both get their way. */
  tags: annotationsSchema.shape.tags.unwrap().optional(),
  removeTags: z.array(z.string()).optional(),
  notes: annotationsSchema.shape.notes.unwrap().optional(),
  /** The notes that `notes` were edited from. With them, what somebody else has written meanwhile is kept. */
  notesBefore: annotationsSchema.shape.notes.unwrap().optional(),
});
export type AnnotationChange = z.infer<typeof annotationChangeSchema>;

/** A stored note after `before` was edited into `after`. What was added to it elsewhere stays. */
export function mergeNote(stored: string, before: string, after: string): string {
  if (stored === before || stored === '') return after;
  // Whole lines come first, because a short note may also be a part of what was added.
  const asLines = `\n${stored}\n`.lastIndexOf(`\n${before}\n`);
  const at = before.trim() === '' ? -1 : asLines >= 0 ? asLines : stored.lastIndexOf(before);
  if (at >= 0) return stored.slice(0, at) + after + stored.slice(at + before.length);
  return after.trim() === '' ? stored : `${stored}\n${after}`;
}
