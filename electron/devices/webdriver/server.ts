import { z } from 'zod';
import type { DeviceConfig } from '#shared/devices';
import { type Caps, capsSchema } from '#shared/webdriver';

const optionsSchema = z.object({
  caps: capsSchema.default({}),
  user: z.string().optional(),
  uploadUrl: z.string().optional(),
  idleSeconds: z.number().optional(),
  /** As the server said when it was added. */
  simulated: z.boolean().optional(),
});

/** A WebDriver server, and what to ask it for. */
export interface Server extends z.infer<typeof optionsSchema> {
  /** With no slash at its end. */
  address: string;
  key?: string;
}

export const serverOf = ({ address = '', options = {}, credentials }: DeviceConfig): Server => ({
  ...optionsSchema.parse(options),
  address,
  key: credentials?.key,
});

export const isObject = (value: unknown): value is Caps =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Appium takes a capability with its prefix or under `appium:options`, and reports it without either. */
export function capOf(caps: Caps, name: string): Caps[string] | undefined {
  const grouped = caps['appium:options'];
  const inGroup = isObject(grouped) ? (grouped[name] ?? grouped[`appium:${name}`]) : undefined;
  return inGroup ?? caps[`appium:${name}`] ?? caps[name];
}

export function textCapOf(caps: Caps, name: string): string | undefined {
  const value = capOf(caps, name);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Adds the defaults that the user has not set in any spelling. */
export const withDefaults = (caps: Caps, defaults: Caps): Caps => ({
  ...Object.fromEntries(
    Object.entries(defaults).filter(([name]) => capOf(caps, name.replace('appium:', '')) === undefined),
  ),
  ...caps,
});
