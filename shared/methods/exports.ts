import { z } from 'zod';
import { recordingSchema } from '../flows/reports';
import { runIdSchema as run } from '../runs/events';
import { bytesSchema } from '../streams';
import { method } from './method';

export const exportFormatSchema = z.enum(['html', 'zip', 'markdown']);
export type ExportFormat = z.infer<typeof exportFormatSchema>;

const extensions: Record<ExportFormat, string> = { html: 'html', zip: 'zip', markdown: 'md' };
export const exportName = (id: string, format: ExportFormat): string =>
  `tapwarden-${id}.${extensions[format]}`;

const warnings = z.array(z.string());
/** `isNew` is false if the run was here already. */
const importedSchema = z.object({ id: run, isNew: z.boolean(), warnings });
export type Imported = z.infer<typeof importedSchema>;

const download = z.uuid();

export const exportMethods = {
  'flows.fromRun': method(
    {
      run,
      name: z.string().max(200),
      fresh: z.boolean(),
      picked: z.array(z.int()).max(100),
    },
    recordingSchema,
  ),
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
