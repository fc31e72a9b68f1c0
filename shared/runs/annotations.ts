import { z } from 'zod';

export const LONGEST_NOTE = 5000;

/** What a person adds to a run afterwards. The log itself never changes. */
export const annotationsSchema = z.object({
  /** Shown in place of the goal. */
  title: z.string().trim().max(200).optional(),
  tags: z.array(z.string().trim().min(1).max(50)).max(50).default([]),
  /** By step number. */
  notes: z.record(z.string().regex(/^\d{1,9}$/), z.string().max(LONGEST_NOTE)).default({}),
  /** Set for a run that came from somebody else's zip, whose paths mean nothing here. */
  importedAt: z.string().optional(),
});
export type Annotations = z.infer<typeof annotationsSchema>;

/** What is left out stays as it is. An empty title or note is removed. */
export const annotationChangeSchema = z.object({
  title: annotationsSchema.shape.title,
  tags: annotationsSchema.shape.tags.unwrap().optional(),
  notes: annotationsSchema.shape.notes.unwrap().optional(),
});
export type AnnotationChange = z.infer<typeof annotationChangeSchema>;
