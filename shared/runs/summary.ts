import { z } from 'zod';
import { problemSchema } from '../errors';
import { outcomeSchema } from './events';
import { type Run, stepsOf } from './fold';
import { spendSchema } from './spend';

export const runSummarySchema = z.object({
  id: z.string(),
  goal: z.string(),
  device: z.string(),
  simulated: z.boolean(),
  startedAt: z.string(),
  steps: z.int(),
  /** Null while the run goes on, and when it cannot be read. */
  outcome: outcomeSchema.nullable(),
  reason: z.string(),
  /** The first run of those that this one repeats. */
  series: z.string().optional(),
  /** Missing if no model was asked. */
  spend: spendSchema.optional(),
  unreadable: problemSchema.optional(),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export function summarise(run: Run): RunSummary {
  const { id, goal, device, at } = run.start;
  return {
    id,
    goal,
    device: device.name,
    simulated: device.simulated,
    startedAt: at,
    steps: stepsOf(run).length,
    outcome: run.ending?.outcome ?? null,
    reason: run.ending?.reason ?? '',
    series: run.start.series,
    spend: run.spend,
  };
}
