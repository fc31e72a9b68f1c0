import { z } from 'zod';
import { errorInfoSchema } from '../errors';
import { outcomeSchema, runIdSchema } from '../runs/events';
import { crashSchema } from '../runs/evidence';
import { maxCostSchema } from '../settings';
import { count } from '../text';
import { structureSchema } from './structure';

export const EXPLORATION_FORMAT = 1;
export const DEFAULT_STEPS = 500;
export const MAX_STEPS = 1_000_000;
export const MAX_SEED = 2 ** 31 - 1;
export const MAX_DURATION_MS = 7 * 24 * 3_600_000;

const path = z.string().min(1).max(4096);

export const exploreOptionsSchema = z.object({
  /** A package, an everyday name, or a site's address. */
  app: z.string().trim().min(1, 'must not be empty').max(4000),
  devices: z.array(z.string().min(1).max(500)).min(1).max(100),
  steps: z.int().min(1).max(MAX_STEPS).optional(),
  durationMs: z.int().min(1000).max(MAX_DURATION_MS).optional(),
  seed: z.int().min(0).max(MAX_SEED).optional(),
  setup: path.optional(),
  out: path.optional(),
  build: z.string().trim().min(1).max(200).optional(),
  eraseData: z.boolean().optional(),
  /** False keeps it from asking the model that is set up. */
  model: z.boolean().optional(),
  maxCost: maxCostSchema.optional(),
});
export type ExploreOptions = z.infer<typeof exploreOptionsSchema>;

/** How every walk and every saved test begins. */
const startSchema = z.object({
  app: z.string(),
  isSite: z.boolean(),
  erasesData: z.boolean(),
  /** `startsApp` is set if the flow itself starts the app in the way that is needed. */
  setup: z.object({ file: z.string(), startsApp: z.boolean() }).optional(),
});
export type Start = z.infer<typeof startSchema>;

const writtenStepSchema = z.object({ words: z.string(), yaml: z.string() });
/** A step in words, and as the commands of a test. */
export type WrittenStep = z.infer<typeof writtenStepSchema>;

const mappedScreenSchema = z.object({
  id: z.int(),
  title: z.string(),
  /** One for each form in which the screen was seen, such as scrolled. */
  structures: z.array(structureSchema),
  hasImage: z.boolean(),
  isBlank: z.boolean(),
  isDeadEnd: z.boolean(),
  /** From the start to this screen. */
  path: z.array(writtenStepSchema),
  /** The command that asserts that this screen is shown. Empty if nothing on it can be named. */
  assertion: z.string(),
  untried: z.array(z.string()),
  skipped: z.array(z.object({ words: z.string(), reason: z.string() })),
  accessibility: z.array(z.object({ title: z.string(), advice: z.string() })),
});
export type MappedScreen = z.infer<typeof mappedScreenSchema>;

const foundCrashSchema = z.object({
  signature: z.string(),
  crash: crashSchema,
  /** Missing if the app crashed while it started. */
  screen: z.int().optional(),
  /** How often the explorer met it. */
  hits: z.int(),
  flow: z.string(),
  path: z.array(z.string()),
  isMinimised: z.boolean(),
  /** How often the test was run, and how often it gave this crash. */
  attempts: z.int(),
  reproductions: z.int(),
  /** The run that shows it. */
  run: runIdSchema,
});
export type FoundCrash = z.infer<typeof foundCrashSchema>;

export const explorationSchema = z.object({
  format: z.literal(EXPLORATION_FORMAT),
  id: runIdSchema,
  startedAt: z.string(),
  start: startSchema,
  build: z.string().optional(),
  devices: z.array(z.object({ id: z.string(), name: z.string(), simulated: z.boolean() })),
  seed: z.int(),
  limit: exploreOptionsSchema.pick({ steps: true, durationMs: true }),
  steps: z.int(),
  /** What it is doing now. */
  activity: z.string(),
  /** Missing while it runs, and if its process was killed. */
  ending: z
    .object({ outcome: outcomeSchema, reason: z.string(), problem: errorInfoSchema.optional() })
    .optional(),
  notes: z.array(z.string()),
  screens: z.array(mappedScreenSchema),
  transitions: z.array(z.object({ from: z.int(), to: z.int(), words: z.string() })),
  crashes: z.array(foundCrashSchema),
});
export type Exploration = z.infer<typeof explorationSchema>;

export const explorationSummarySchema = explorationSchema
  .pick({ id: true, startedAt: true, build: true, devices: true, steps: true, ending: true })
  .extend({ app: z.string(), screens: z.int(), crashes: z.int(), isRunning: z.boolean() });
export type ExplorationSummary = z.infer<typeof explorationSummarySchema>;

/** From 0 to 1. Null until the test has been run. */
export const reproductionRate = ({ attempts, reproductions }: FoundCrash): number | null =>
  attempts === 0 ? null : reproductions / attempts;

export function formatReproduction({ path, isMinimised, attempts, reproductions }: FoundCrash): string {
  const steps = path.length === 0 ? 'No step after the start' : count(path.length, 'step');
  const rate = attempts === 0 ? 'not replayed' : `reproduced ${reproductions} of ${count(attempts, 'time')}`;
  return `${steps}${isMinimised ? '' : ', not minimised'}, ${rate}`;
}

export const formatCrashCount = (crashes: number): string =>
  crashes === 1 ? '1 crash' : `${crashes === 0 ? 'No' : crashes} crashes`;

export const UNFINISHED = 'Tapwarden quit before the exploration ended. Its findings until then are saved.';

export const explorationExportName = (id: string): string => `tapwarden-exploration-${id}.html`;

const UNITS_MS = { h: 3_600_000, m: 60_000, s: 1000 };

/** Reads a duration such as `8h`, `90m` or `1h30m`. Undefined if it is none, or out of range. */
export function parseDuration(text: string): number | undefined {
  const written = text.toLowerCase().replace(/\s/g, '').replace('min', 'm');
  const parts = [...written.matchAll(/(\d+(?:\.\d+)?)([hms])/g)];
  if (parts.map(([part]) => part).join('') !== written) return undefined;
  const ms = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNITS_MS[unit as 'h'], 0);
  return exploreOptionsSchema.shape.durationMs.safeParse(Math.round(ms)).data;
}
