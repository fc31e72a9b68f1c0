import { z } from 'zod';
import { errorInfoSchema } from '../errors';
import { type Outcome, outcomeSchema } from '../runs/events';
import { crashSchema } from '../runs/evidence';
import { repairSchema } from './reports';

/** One run of one flow in a suite. It has no `id` if it could not start. */
export const flowResultSchema = z.object({
  file: z.string(),
  name: z.string(),
  /** Counts from 1 when a flow is repeated. */
  attempt: z.int(),
  /** Its row of the data, counted from 1, and a value of that row. */
  row: z.int().optional(),
  rowLabel: z.string().optional(),
  condition: z.string().optional(),
  device: z.string().optional(),
  id: z.string().optional(),
  outcome: outcomeSchema,
  reason: z.string(),
  seconds: z.number(),
  error: errorInfoSchema.optional(),
  repair: repairSchema.optional(),
  crash: crashSchema.optional(),
  /** What a model said in the flow's AI commands, with its reasons. */
  judgements: z.array(z.string()).optional(),
  /** Set if it passed on a retry. */
  flaky: z.boolean().optional(),
  /** Its other tries, if it was retried. */
  tries: z.array(z.object({ id: z.string(), outcome: outcomeSchema, reason: z.string() })).optional(),
});
export type FlowResult = z.infer<typeof flowResultSchema>;

/** What tells the results of one test apart, beside their device. */
export const variantOf = ({
  row,
  rowLabel,
  condition,
}: Pick<FlowResult, 'row' | 'rowLabel' | 'condition'>): string =>
  [row && `row ${row}${rowLabel ? `: ${rowLabel}` : ''}`, condition].filter(Boolean).join(', ');

export const titleOfResult = (result: Pick<FlowResult, 'name' | 'row' | 'rowLabel' | 'condition'>): string =>
  result.name + (variantOf(result) && ` (${variantOf(result)})`);

const WORST_FIRST: Outcome[] = ['stopped', 'failed', 'error', 'unverified', 'passed'];

export const worstOf = (results: FlowResult[]): Outcome =>
  WORST_FIRST.find((outcome) => results.some((result) => result.outcome === outcome)) ?? 'passed';

/** False for an attempt that was still waiting at Stop. */
export const hasStarted = ({ outcome, id }: FlowResult): boolean => outcome !== 'stopped' || id !== undefined;

/** Stop, or a device that has gone, leaves attempts that say nothing about the test. */
const isFinished = ({ outcome, id, attempt }: FlowResult): boolean =>
  outcome !== 'stopped' && (id !== undefined || attempt === 1);

/** Such as "failed 3 of 5". An error says nothing about the app, so it is never counted as a failure. */
export function formatRate(results: FlowResult[]): string {
  const finished = results.filter(isFinished);
  const parts = WORST_FIRST.flatMap((outcome) => {
    const { length } = finished.filter((result) => result.outcome === outcome);
    const isWorthSaying = outcome !== 'passed' || length === finished.length;
    return length > 0 && isWorthSaying ? `${outcome} ${length} of ${finished.length}` : [];
  });
  const unfinished = results.length - finished.length;
  if (finished.length === 0 && unfinished > 0) return `${worstOf(results)} ${unfinished} of ${unfinished}`;
  const flaky = results.filter((result) => result.flaky).length;
  return [...parts, flaky > 0 && `${flaky} flaky`, unfinished > 0 && `${unfinished} not finished`]
    .filter(Boolean)
    .join(', ');
}

/** The outcome that a rate is shown as. It is `stopped` unless a finished attempt went wrong. */
export function outcomeOfRate(results: FlowResult[]): Outcome {
  const worst = worstOf(results.filter(isFinished));
  return worst === 'failed' || worst === 'error' ? worst : worstOf(results);
}

/** A part of a test: the step on a line, all steps up to it, or all steps from it on. */
export const partSchema = z.object({ kind: z.enum(['step', 'to', 'from']), line: z.int() });
export type Part = z.infer<typeof partSchema>;

/** The window's latest suite. */
export const suiteStateSchema = z.object({
  /** Of the stored suite run. A part of a test has none. */
  id: z.string().optional(),
  files: z.array(z.string()),
  /** How many results it will have. */
  total: z.int(),
  repeat: z.int(),
  /** Set if only a part of one test was run. */
  part: partSchema.optional(),
  notes: z.array(z.string()),
  results: z.array(flowResultSchema),
  isRunning: z.boolean(),
});
export type SuiteState = z.infer<typeof suiteStateSchema>;

/** The last time that a whole test ran in the window. */
export const lastResultSchema = z.object({
  at: z.string(),
  /** Of the test with its sub-flows. Missing if it could not be read. */
  revision: z.int().optional(),
  outcome: outcomeSchema,
  /** Set if the test was repeated. */
  rate: z.string().optional(),
  /** The attempt that `outcome` comes from. */
  result: flowResultSchema,
});
export type LastResult = z.infer<typeof lastResultSchema>;
