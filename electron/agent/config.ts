import { z } from 'zod';
import { issuesOf, newError } from '#shared/errors';
import { efforts, promptStyles } from '#shared/providers';
import { type Settings, type Vision, visionSchema } from '#shared/settings';
import { type ChatOptions, SILENCE_SECONDS } from '../models/chat';
import type { ModelConfig } from '../models/model-config';
import type { Environment } from '../system/processes';

export interface AgentConfig extends ChatOptions {
  maxSteps: number;
  vision: Vision;
  stuckThreshold: number;
  historySteps: number;
  maxElements?: number;
  /** What variables change in the model of the settings. */
  model: Pick<ModelConfig, 'contextTokens' | 'effort' | 'prompt' | 'strongerModel'>;
}

const whole = (lowest: number, highest: number): z.ZodOptional<z.ZodType<number>> =>
  z.coerce.number('must be a whole number').int().min(lowest).max(highest).optional();

/** DroidClaw's names, and ours. */
const variablesSchema = z.object({
  MAX_STEPS: whole(1, 1000),
  VISION_MODE: visionSchema.optional(),
  STUCK_THRESHOLD: whole(2, 100),
  MAX_HISTORY_STEPS: whole(1, 1000),
  MAX_ELEMENTS: whole(1, 10_000),
  MAX_RETRIES: whole(0, 20),
  STREAMING_ENABLED: z.stringbool().optional(),
  TAPWARDEN_CONTEXT_TOKENS: whole(2048, 10_000_000),
  TAPWARDEN_MODEL_TIMEOUT: whole(1, SILENCE_SECONDS),
  TAPWARDEN_REASONING_EFFORT: z.enum(efforts).optional(),
  TAPWARDEN_PROMPT: z.enum(promptStyles).optional(),
});
const STRONGER_MODEL = 'TAPWARDEN_STRONGER_MODEL';

export const agentVariables = [...Object.keys(variablesSchema.shape), STRONGER_MODEL];

/** Variables come before settings. */
export function agentConfigFrom(env: Environment, settings: Settings): AgentConfig {
  const given = Object.fromEntries(
    agentVariables.map((name) => [name, env[name]?.trim().toLowerCase() || undefined]),
  );
  const { data, error } = variablesSchema.safeParse(given);
  if (!data)
    throw newError.INVALID_SETTINGS(
      `A variable is not valid (${issuesOf(error)}).`,
      'Correct it, or unset it.',
    );
  return {
    maxSteps: data.MAX_STEPS ?? settings.maxSteps,
    vision: data.VISION_MODE ?? settings.vision,
    stuckThreshold: data.STUCK_THRESHOLD ?? 3,
    historySteps: data.MAX_HISTORY_STEPS ?? 12,
    maxElements: data.MAX_ELEMENTS,
    retries: data.MAX_RETRIES ?? 3,
    silenceSeconds: data.TAPWARDEN_MODEL_TIMEOUT ?? SILENCE_SECONDS,
    streams: data.STREAMING_ENABLED ?? true,
    model: {
      contextTokens: data.TAPWARDEN_CONTEXT_TOKENS,
      effort: data.TAPWARDEN_REASONING_EFFORT,
      prompt: data.TAPWARDEN_PROMPT,
      strongerModel: env[STRONGER_MODEL]?.trim() || undefined,
    },
  };
}
