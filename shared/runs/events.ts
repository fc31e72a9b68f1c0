import { z } from 'zod';
import { problemSchema } from '../errors';
import { boundsSchema, pointSchema } from '../geometry';
import { checkSchema } from '../screen/checks';

export const RUN_FORMAT = 1;

export const runIdSchema = z.string().regex(/^\w[\w-]{0,99}$/);
export const askSchema = z.enum(['every', 'risky', 'never']);
export type Ask = z.infer<typeof askSchema>;
export const outcomeSchema = z.enum(['passed', 'unverified', 'failed', 'error', 'stopped']);
export type Outcome = z.infer<typeof outcomeSchema>;

/** A file in the run's folder, named by the SHA-256 of its content. */
const fileName = z.string().regex(/^[0-9a-f]{64}\.(json|png)$/);

export const frameFilesSchema = z.object({ tree: fileName, image: fileName.optional() });
export type FrameFiles = z.infer<typeof frameFilesSchema>;

export const plannerInfoSchema = z.object({ kind: z.enum(['model', 'literal']), name: z.string() });
export type PlannerInfo = z.infer<typeof plannerInfoSchema>;

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; at: z.ZodString } & Shape> =>
  z.object({ type: z.literal(type), at: z.string(), ...shape });

const step = z.int();

export const runEventSchema = z.discriminatedUnion('type', [
  event('run_started', {
    format: z.literal(RUN_FORMAT),
    id: runIdSchema,
    kind: z.enum(['goal', 'manual']),
    goal: z.string(),
    device: z.object({ id: z.string(), name: z.string(), simulated: z.boolean() }),
    planner: plannerInfoSchema.optional(),
    ask: askSchema.optional(),
    maxSteps: z.int().optional(),
    app: z.string().optional(),
  }),
  event('observed', { frame: frameFilesSchema }),
  event('model_replied', {
    prompt: fileName,
    reply: z.string(),
    ms: z.number(),
    /** Why the reply could not be used. */
    fault: z.string().optional(),
  }),
  event('proposed', {
    step,
    by: z.enum(['planner', 'person']),
    // Kept as it was written, so that a run opens whatever becomes of the catalogue.
    action: z.looseObject({ action: z.string() }),
    words: z.string(),
    think: z.string().optional(),
    plan: z.array(z.string()).optional(),
    target: z.object({ index: z.int().optional(), bounds: boundsSchema }).optional(),
    risk: z.string().optional(),
    needsDecision: z.boolean(),
  }),
  event('decided', {
    step,
    approved: z.boolean(),
    by: z.enum(['person', 'policy']),
    reason: z.string().optional(),
  }),
  event('action_started', { step }),
  event('action_finished', {
    step,
    ok: z.boolean(),
    message: z.string(),
    code: z.string().optional(),
    /** Where the finger went: one point for a tap, two for a swipe. */
    path: z.array(pointSchema).optional(),
  }),
  /** Something that happened to the run between its steps. */
  event('noted', { about: z.enum(['link_lost', 'link_restored']), text: z.string() }),
  event('checked', { check: checkSchema, held: z.boolean(), found: z.string() }),
  event('run_ended', { outcome: outcomeSchema, reason: z.string(), problem: problemSchema.optional() }),
]);

export type RunEvent = z.infer<typeof runEventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;
/** An event before it is stamped with the time. */
export type NewEvent<Event = RunEvent> = Event extends unknown ? Omit<Event, 'at'> : never;
export type Ending = Omit<EventOf<'run_ended'>, 'type' | 'at'>;
