import { z } from 'zod';
import { runIdSchema as run } from '../runs/events';
import { bytesSchema } from '../streams';
import { count } from '../text';
import { method } from './method';

export const exportFormatSchema = z.enum(['html', 'zip', 'markdown']);
export type ExportFormat = z.infer<typeof exportFormatSchema>;

const extensions: Record<ExportFormat, string> = { html: 'html', zip: 'zip', markdown: 'md' };
export const exportName = (id: string, format: ExportFormat): string =>
  `tapwarden-${id}.${extensions[format]}`;

const warnings = z.array(z.string());
/** `isNew` is false if the run was here already. `added` then counts what the zip has added to it. */
const importedSchema = z.object({
  id: run,
  isNew: z.boolean(),
  added: z.object({ titles: z.int(), tags: z.int(), notes: z.int(), files: z.int() }).optional(),
  warnings,
});
export type Imported = z.infer<typeof importedSchema>;

export function formatImported({
  isNew,
  added = { titles: 0, tags: 0, notes: 0, files: 0 },
}: Imported): string {
  const parts = Object.entries(added).flatMap(([name, amount]) =>
    amount > 0 ? count(amount, name.slice(0, -1)) : [],
  );
  if (isNew) return 'Imported';
  return `This run is already in the library${parts.length > 0 ? `. Added from the zip: ${parts.join(', ')}` : ''}`;
}

const download = z.uuid();

export const exportMethods = {
  /** The desktop asks where to save it, and returns null if the person cancels. A browser fetches it as `download`. */
  'runs.export': method(
    { run, format: exportFormatSchema, download },
    z.object({ path: z.string().optional(), warnings }).nullable(),
  ),
  'runs.markdown': method({ run }, z.object({ text: z.string(), warnings })),
  /** Empty at the end of the file. */
  'downloads.read': method({ download, at: z.int().min(0) }, bytesSchema),
  'runs.import': method({ path: z.string().max(4096) }, importedSchema),
};
