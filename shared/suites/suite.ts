import { z } from 'zod';
import { errorInfoSchema } from '../errors';
import { type FlowResult, flowResultSchema } from '../flows/results';
import { askSchema, frameFilesSchema, outcomeSchema, runIdSchema } from '../runs/events';
import { appVersionSchema, recordingLevelSchema } from '../runs/evidence';
import { MAX_SESSIONS } from '../webdriver';

export const SUITE_FORMAT = 1;
export const MAX_RESULTS = 100_000;

const path = z.string().max(4096);
const words = z.array(z.string().max(500));

/** What a suite run is started with. The values of its variables are not among them, because they may be private. */
export const suiteOptionsSchema = z.object({
  paths: z.array(path),
  includeTags: words.optional(),
  excludeTags: words.optional(),
  config: path.optional(),
  shard: z.tuple([z.int(), z.int()]).optional(),
  devices: words,
  eachDevice: z.boolean().optional(),
  /** How many sessions each WebDriver device has at once. */
  sessions: z.int().min(1).max(MAX_SESSIONS).optional(),
  data: path.optional(),
  encoding: z.string().max(40).optional(),
  conditions: words.optional(),
  repeat: z.int().min(1).max(1000).optional(),
  retries: z.int().min(0).max(10).optional(),
  install: z.array(path).optional(),
  build: z.string().trim().min(1).max(200).optional(),
  ask: askSchema,
  allowedHosts: words,
  timeoutMs: z.int().min(0).max(3_600_000).optional(),
  output: path.optional(),
  recording: recordingLevelSchema.optional(),
  video: z.boolean().optional(),
});
export type SuiteOptions = z.infer<typeof suiteOptionsSchema>;

/** The files of `--install`. The app and its version are missing if the manifest could not be read. */
const installedSchema = appVersionSchema.partial().extend({ files: z.array(z.string()), sha256: z.string() });
export type Installed = z.infer<typeof installedSchema>;

/** One result that a suite run is to have. It has a device only if it must run on that one. */
const plannedSchema = flowResultSchema
  .pick({ file: true, name: true, attempt: true, row: true, rowLabel: true, condition: true, device: true })
  .extend({
    /** The same in every suite run, and on every computer: its case's id, or else its name. */
    test: z.string(),
    caseId: z.string().optional(),
    properties: z.record(z.string(), z.string()).optional(),
  });
export type Planned = z.infer<typeof plannedSchema>;

const skippedSchema = z.object({
  file: z.string(),
  name: z.string(),
  outcome: z.literal('skipped'),
  reason: z.string(),
});
export type Skipped = z.infer<typeof skippedSchema>;

export const suiteHeaderSchema = z.object({
  format: z.literal(SUITE_FORMAT),
  id: runIdSchema,
  startedAt: z.iso.datetime(),
  options: suiteOptionsSchema,
  variableNames: z.array(z.string()),
  installed: installedSchema.optional(),
  planned: z.array(plannedSchema),
  skipped: z.array(skippedSchema),
  /** Identifies the tests of all shards together. */
  plan: z.string(),
  mergedFrom: z.array(runIdSchema).optional(),
});
export type SuiteHeader = z.infer<typeof suiteHeaderSchema>;

const evidence = {
  /** Changes with the test and its row. */
  revision: z.int().optional(),
  app: appVersionSchema.optional(),
  simulated: z.boolean().optional(),
  /** The last screen. */
  frame: frameFilesSchema.optional(),
};

/** One try at the planned result whose position is `slot`. A retry and a resume each add one. */
export const trySchema = flowResultSchema
  .pick({
    device: true,
    outcome: true,
    reason: true,
    seconds: true,
    error: true,
    repair: true,
    crash: true,
    judgements: true,
  })
  .extend({ slot: z.int(), id: runIdSchema.optional(), ...evidence });
export type Try = z.infer<typeof trySchema>;

export interface SuiteLog {
  header: SuiteHeader;
  tries: Try[];
}

export const suiteResultSchema = flowResultSchema.extend({ ...plannedSchema.shape, ...evidence });
export type SuiteResult = z.infer<typeof suiteResultSchema>;

/** `simulated` is set if a simulated device gave any of its results. */
export const buildSchema = installedSchema
  .partial()
  .extend({ name: z.string(), app: z.string(), simulated: z.boolean() });
export type Build = z.infer<typeof buildSchema>;

export const buildLabel = ({ name, simulated }: Build): string =>
  simulated ? `${name} (simulated device)` : name;

/** From the worst. */
export const statusNames = {
  crashed: 'Crashed',
  failed: 'Failed',
  error: 'Error',
  blocked: 'Blocked',
  'not-run': 'Not run',
  unverified: 'Unverified',
  flaky: 'Flaky',
  passed: 'Passed',
};
export type Status = keyof typeof statusNames;
export const statuses = Object.keys(statusNames) as Status[];

export const statusTones: Record<Status, string> = {
  crashed: 'bad',
  failed: 'bad',
  error: 'warn',
  blocked: 'warn',
  'not-run': 'neutral',
  unverified: 'neutral',
  flaky: 'warn',
  passed: 'good',
};

export function statusOf({
  outcome,
  crash,
  flaky,
  error,
}: Pick<FlowResult, 'outcome' | 'crash' | 'flaky' | 'error'>): Status {
  if (crash && outcome === 'failed') return 'crashed';
  if (error?.code === 'STEP_BLOCKED') return 'blocked';
  return flaky ? 'flaky' : outcome === 'stopped' ? 'not-run' : outcome;
}

export const worstStatus = (found: Status[]): Status =>
  statuses.find((each) => found.includes(each)) ?? 'not-run';

export const statusCountsSchema = z.partialRecord(z.enum(statuses), z.int());
export type StatusCounts = z.infer<typeof statusCountsSchema>;

export function countStatuses(found: Status[]): StatusCounts {
  const counts: StatusCounts = {};
  for (const status of found) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

export const formatCounts = (counts: StatusCounts): string =>
  statuses
    .flatMap((status) => (counts[status] ? `${counts[status]} ${statusNames[status].toLowerCase()}` : []))
    .join(', ') || 'no results';

export const suiteSummarySchema = z.object({
  id: z.string(),
  startedAt: z.string(),
  /** `incomplete` means that some of its tests have not run. */
  state: z.enum(['running', 'incomplete', 'finished']),
  outcome: outcomeSchema,
  counts: statusCountsSchema,
  build: buildSchema,
  paths: z.array(z.string()),
  devices: z.array(z.string()),
  eachDevice: z.boolean(),
  mergedFrom: z.array(z.string()).optional(),
});
export type SuiteSummary = z.infer<typeof suiteSummarySchema>;

export const suiteSchema = suiteSummarySchema.extend({
  results: z.array(suiteResultSchema),
  skipped: z.array(skippedSchema),
});
export type Suite = z.infer<typeof suiteSchema>;

export const unreadableSuiteSchema = z.object({ id: z.string(), problem: errorInfoSchema });
export type UnreadableSuite = z.infer<typeof unreadableSuiteSchema>;

/** Says how the tests were spread over several devices. */
export function formatDevices({ devices, eachDevice }: Pick<SuiteSummary, 'devices' | 'eachDevice'>): string {
  const names = devices.join(', ');
  if (devices.length < 2) return names;
  return eachDevice
    ? `each test on each of ${names}`
    : `tests shared out among ${names}, so each test is on one device only`;
}
