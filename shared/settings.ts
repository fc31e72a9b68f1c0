import { z } from 'zod';

export const SETTINGS_VERSION = 1;
export const maxStepsSchema = z.int().min(1).max(1000);
export const endpointSchema = z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' });

export const settingsSchema = z.object({
  version: z.literal(SETTINGS_VERSION).default(SETTINGS_VERSION),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  maxSteps: maxStepsSchema.default(30),
  /** How long a run waits for a device whose link has dropped. */
  reconnectSeconds: z.number().min(0).max(3600).default(30),
  /** Without one, the literal planner runs. Its key is in the keychain. */
  model: z.object({ baseUrl: endpointSchema, name: z.string().trim().min(1) }).optional(),
  adb: z
    .object({
      path: z.string().optional(),
      host: z.string().optional(),
      port: z.int().min(1).max(65_535).optional(),
    })
    .default({}),
});
export type Settings = z.infer<typeof settingsSchema>;
