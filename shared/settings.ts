import { z } from 'zod';
import { builtInRuleNames } from './policy/built-in-rules';
import { effectSchema, ruleSchema } from './policy/rules';
import { efforts, promptStyles, providerNames } from './providers';
import { recordingLevelSchema } from './runs/evidence';
import { absolutePathSchema, sharingSettingsSchema } from './sharing';

export const SETTINGS_VERSION = 1;
export const AGENTS_PORT = 7655;
export const maxStepsSchema = z.int().min(1).max(1000);
export const maxCostSchema = z.number().positive().max(100_000);
export const maxTokensSchema = z.int().min(1);
export const endpointSchema = z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' });
export const visionSchema = z.enum(['off', 'fallback', 'always']);
export type Vision = z.infer<typeof visionSchema>;

/** Dollars for a million tokens. */
const rate = z.number().min(0);
const priceSchema = z.strictObject({ input: rate, cachedInput: rate.optional(), output: rate });
export type Price = z.infer<typeof priceSchema>;

export const modelSchema = z.strictObject({
  baseUrl: endpointSchema,
  name: z.string().trim().min(1),
  provider: z.enum(providerNames).optional(),
  contextTokens: z.int().min(2048).optional(),
  effort: z.enum(efforts).optional(),
  prompt: z.enum(promptStyles).optional(),
  /** Another model on the same server, for reviews and for turns on which the first is stuck. */
  strongerModel: z.string().trim().min(1).optional(),
});

/** A misspelt key could drop a deny rule, so unknown keys are refused. */
export const settingsSchema = z.strictObject({
  version: z.literal(SETTINGS_VERSION).default(SETTINGS_VERSION),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  /** The first run's checklist: whether it was put away, and whether a goal has acted yet. */
  checklistHidden: z.boolean().optional(),
  firstGoalDone: z.boolean().optional(),
  maxSteps: maxStepsSchema.default(30),
  /** Caps on one run, in dollars and in tokens. */
  maxCost: maxCostSchema.optional(),
  maxTokens: maxTokensSchema.optional(),
  /** How long a run waits for a disconnected device. */
  reconnectSeconds: z.number().min(0).max(3600).default(30),
  /** Without one, the literal planner runs. Its key is in the keychain. */
  model: modelSchema.optional(),
  vision: visionSchema.default('fallback'),
  recording: recordingLevelSchema.default('step'),
  /** Whether goals and flows record a video. */
  video: z.boolean().default(false),
  /** After how many days a run is deleted. Without it, none ever is. */
  keepDays: z.int().min(1).max(36_500).optional(),
  /** By model name. */
  prices: z.record(z.string(), priceSchema).default({}),
  rules: z.array(ruleSchema).max(500).default([]),
  builtInRules: z.partialRecord(z.enum(builtInRuleNames), effectSchema).default({}),
  /** For outside agents. They may use this computer's files only in `folder`. */
  agents: z
    .strictObject({
      http: z.boolean().default(false),
      port: z.int().min(0).max(65_535).default(AGENTS_PORT),
      folder: absolutePathSchema.optional(),
    })
    .prefault({}),
  sharing: sharingSettingsSchema.optional(),
  /** Whether the snapshot helper is installed on Android phones and used there. It is, unless this is false. */
  androidHelper: z.boolean().optional(),
  adb: z
    .strictObject({
      path: z.string().optional(),
      host: z.string().optional(),
      port: z.int().min(1).max(65_535).optional(),
    })
    .default({}),
});
export type Settings = z.infer<typeof settingsSchema>;
