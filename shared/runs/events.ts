import { z } from 'zod';
import { manualStepSchema, verdictSchema } from '../cases/manual-step';
import { errorInfoSchema } from '../errors';
import { repairSchema } from '../flows/reports';
import { boundsSchema, pointSchema } from '../geometry';
import { checkSchema } from '../screen/checks';
import { appVersionSchema, crashSchema, recordingLevelSchema, systemSchema } from './evidence';

export const RUN_FORMAT = 1;

export const runIdSchema = z.string().regex(/^\w[\w-]{0,99}$/);
export const askSchema = z.enum(['every', 'risky', 'never']);
export type Ask = z.infer<typeof askSchema>;
export const outcomeSchema = z.enum(['passed', 'unverified', 'failed', 'error', 'stopped']);
export type Outcome = z.infer<typeof outcomeSchema>;

/** A file in the run's folder, named by the SHA-256 of its content. */
export const fileName = z.string().regex(/^[0-9a-f]{64}\.(json|png|jpg|mp4)$/);

export const frameFilesSchema = z.object({ tree: fileName, image: fileName.optional() });
export type FrameFiles = z.infer<typeof frameFilesSchema>;

export const plannerInfoSchema = z.object({
  kind: z.enum(['model', 'literal', 'explorer']),
  name: z.string(),
});
export type PlannerInfo = z.infer<typeof plannerInfoSchema>;

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; at: z.ZodString } & Shape> =>
  z.object({ type: z.literal(type), at: z.string(), ...shape });

const step = z.int();
// Kept as it was written, so that a run opens whatever becomes of the catalogue.
const action = z.looseObject({ action: z.string() });
const target = z.object({ index: z.int().optional(), bounds: boundsSchema }).optional();

/** `cached` is a part of `input`. */
const usageSchema = z.object({ input: z.number(), cached: z.number().optional(), output: z.number() });
export type Usage = z.infer<typeof usageSchema>;

const topicSchema = z.enum([
  'link_lost',
  'link_restored',
  'paused',
  'resumed',
  'took_over',
  'handed_back',
  'help',
  'hint',
  'mode',
  'guard',
  'model',
  'flow',
  'review',
]);
export type Topic = z.infer<typeof topicSchema>;

/** `agent` lets the agent try the step, and `automation` runs its outdated commands. */
export const testerAnswerSchema = z.object({
  answer: z.enum([...verdictSchema.options, 'agent', 'automation']),
  comment: z.string().max(2000).optional(),
  /** For the agent's attempt. */
  ask: askSchema.optional(),
});
export type TesterAnswer = z.infer<typeof testerAnswerSchema>;

export const runEventSchema = z.discriminatedUnion('type', [
  event('run_started', {
    format: z.literal(RUN_FORMAT),
    id: runIdSchema,
    /** One of the runner's kinds. An `agent` is an MCP client. */
    kind: z.string(),
    /** The flow's file. */
    file: z.string().optional(),
    goal: z.string(),
    device: z.object({ id: z.string(), name: z.string(), simulated: z.boolean() }),
    planner: plannerInfoSchema.optional(),
    ask: askSchema.optional(),
    maxSteps: z.int().optional(),
    app: z.string().optional(),
    allowedApps: z.array(z.string()).optional(),
    checks: z.array(checkSchema).optional(),
    /** `step` by default. */
    recording: recordingLevelSchema.optional(),
    /** The first run of those that this one repeats. */
    series: runIdSchema.optional(),
    /** The suite run that it belongs to, with its build, data row and condition. */
    suite: runIdSchema.optional(),
    build: z.string().optional(),
    row: z.int().optional(),
    condition: z.string().optional(),
  }),
  event('system_described', { system: systemSchema }),
  /** Once for each app under test. */
  event('app_described', { app: appVersionSchema }),
  /** The device's log since the last such event, as a JSON list of lines. */
  event('logged', { file: fileName, lines: z.int(), dropped: z.int() }),
  /** `step` is missing if no action had been sent yet. */
  event('crashed', { crash: crashSchema, step: step.optional() }),
  /** One piece of the run's video, which began at `from`. */
  event('filmed', { file: fileName, from: z.string(), ms: z.number() }),
  event('observed', { frame: frameFilesSchema }),
  event('model_replied', {
    /** Missing at the recording level `none`. */
    prompt: fileName.optional(),
    reply: z.string(),
    ms: z.number(),
    /** Missing when the server did not say. */
    usage: usageSchema.optional(),
    /** In dollars; missing when it is not known. */
    cost: z.number().optional(),
    /** The screenshot that was sent. */
    image: fileName.optional(),
    /** Why the reply could not be used. */
    fault: z.string().optional(),
  }),
  event('proposed', {
    step,
    by: z.enum(['planner', 'person']),
    action,
    words: z.string(),
    think: z.string().optional(),
    plan: z.array(z.string()).optional(),
    target,
    risk: z.string().optional(),
    /** The rule that found the risk. */
    rule: z.string().optional(),
    needsDecision: z.boolean(),
  }),
  event('decided', {
    step,
    approved: z.boolean(),
    by: z.enum(['person', 'policy']),
    reason: z.string().optional(),
    /** What the person approved in place of the proposal. */
    edit: z.object({ action, words: z.string(), target }).optional(),
    /** Approved now for the rest of the run, or by such an approval earlier. */
    standing: z.boolean().optional(),
    /** Set aside undecided, because the person took over or sent a hint. */
    withdrawn: z.boolean().optional(),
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
  event('noted', {
    about: topicSchema,
    text: z.string(),
    ask: askSchema.optional(),
    /** Assertions that a review proposes about elements of the final screen. They are no part of the verdict. */
    proposed: z.array(z.object({ check: checkSchema, index: z.int() })).optional(),
  }),
  event('checked', {
    check: checkSchema,
    held: z.boolean(),
    found: z.string(),
    /** The element that a person picked for it. */
    index: z.int().optional(),
  }),
  /** `revision` identifies the text of the file that `line` is about. */
  event('command_started', {
    file: z.string(),
    line: z.int(),
    words: z.string(),
    revision: z.int().optional(),
  }),
  /** Ends the latest command that has not ended, because commands nest. */
  event('command_ended', {
    status: z.enum(['passed', 'failed', 'warned', 'skipped']),
    message: z.string(),
    /** For a check: the command, with its variables filled in. */
    check: z.record(z.string(), z.unknown()).optional(),
    /** Set if the result is a model's judgement, whose reason is in `message`. */
    byModel: z.boolean().optional(),
  }),
  /** A manual step waits. `request` counts these events, so that an answer names the one that it is for. */
  event('tester_asked', { request: z.int(), ...manualStepSchema.shape }),
  event('tester_answered', { request: z.int(), ...testerAnswerSchema.shape }),
  event('repair_proposed', { repair: repairSchema }),
  event('run_ended', { outcome: outcomeSchema, reason: z.string(), problem: errorInfoSchema.optional() }),
]);

export type RunEvent = z.infer<typeof runEventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;
/** An event before it is stamped with the time. */
export type NewEvent<Event = RunEvent> = Event extends unknown ? Omit<Event, 'at'> : never;
export type RunResult = Omit<EventOf<'run_ended'>, 'type' | 'at'>;
