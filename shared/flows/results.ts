import { z } from 'zod';
import { errorInfoSchema } from '../errors';
import { type Outcome, outcomeSchema } from '../runs/events';
import { crashSchema } from '../runs/evidence';
import { repairSchema } from './reports';

/** One run of one flow in a suite. It has no `id` if it could not start. */
const flowResultSchema = z.object({
  file: z.string(),
  name: z.string(),
  /** Counts from 1 when a flow is repeated. */
  attempt: z.int(),
  device: z.string().optional(),
  id: z.string().optional(),
  outcome: outcomeSchema,
  reason: z.string(),
  seconds: z.number(),
  error: errorInfoSchema.optional(),
  repair: repairSchema.optional(),
  crash: crashSchema.optional(),
});
export type FlowResult = z.infer<typeof flowResultSchema>;

const WORST_FIRST: Outcome[] = ['stopped', 'failed', 'error', 'unverified', 'passed'];

export const worstOf = (results: FlowResult[]): Outcome =>
  WORST_FIRST.find((outcome) => results.some((result) => result.outcome === outcome)) ?? 'passed';

/** Such as "failed 3 of 5". An error says nothing about the app, so it is never counted as a failure. */
export function formatRate(results: FlowResult[]): string {
  const parts = WORST_FIRST.flatMap((outcome) => {
    const { length } = results.filter((result) => result.outcome === outcome);
    const isWorthSaying = outcome !== 'passed' || length === results.length;
    return length > 0 && isWorthSaying ? `${outcome} ${length} of ${results.length}` : [];
  });
  return parts.join(', ');
}

/** The window's latest suite. */
export const suiteStateSchema = z.object({
  files: z.array(z.string()),
  repeat: z.int(),
  /** Set if only the step on this line was run. */
  line: z.int().optional(),
  notes: z.array(z.string()),
  results: z.array(flowResultSchema),
  isRunning: z.boolean(),
});
export type SuiteState = z.infer<typeof suiteStateSchema>;
