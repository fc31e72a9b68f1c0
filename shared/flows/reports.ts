import { z } from 'zod';

/** In bytes, for a flow, a script or a config.yaml. */
export const MAX_FLOW_BYTES = 512 * 1024;

/** Something wrong in a flow file. A warning does not keep it from running. */
export const diagnosticSchema = z.object({
  file: z.string(),
  line: z.int(),
  message: z.string(),
  warning: z.boolean().optional(),
});
export type FlowDiagnostic = z.infer<typeof diagnosticSchema>;

/** Lines of a flow file, from `line` on, as they are and as they would be. */
export const repairSchema = z.object({
  file: z.string(),
  line: z.int(),
  before: z.array(z.string()),
  after: z.array(z.string()),
  reason: z.string(),
});
export type Repair = z.infer<typeof repairSchema>;

/** `outdated` means that the file has changed in another way, or is gone. */
export const repairStateSchema = z.enum(['proposed', 'accepted', 'outdated']);
export type RepairState = z.infer<typeof repairStateSchema>;

export function diffOf({ before, after }: Repair): string[] {
  return before.flatMap((line, at) =>
    line === after[at] ? `  ${line}` : [`- ${line}`, `+ ${after[at] ?? ''}`],
  );
}

export const recordingSchema = z.object({ text: z.string(), warnings: z.array(z.string()) });
export type Recording = z.infer<typeof recordingSchema>;
