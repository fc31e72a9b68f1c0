import { z } from 'zod';
import { capabilitySchema } from './capabilities';
import { type ErrorInfo, errorInfoSchema } from './errors';
import { bytesSchema } from './streams';

export const PRACTICE_DEVICE = 'practice';

/** The makers' and owners' behaviour that a practice phone can have. */
export const practiceProfiles = [
  'plain',
  'emulator',
  'samsung',
  'oneplus',
  'xiaomi',
  'silenced-log',
  'pin-lock',
] as const;
export type PracticeProfile = (typeof practiceProfiles)[number];

export const BROWSER_DEVICE = 'browser';
/** A display's name follows, as in `x11::1`. */
export const DESKTOP_PREFIX = 'x11:';

export const deviceInfoSchema = z.object({
  id: z.string(),
  name: z.string(),
  simulated: z.boolean(),
  /** `android`, `ios`, `web`, `linux`, `mac`, `windows` or `other`. */
  platform: z.string(),
  capabilities: z.array(capabilitySchema),
  /** `device` means ready. */
  state: z.string(),
  /** Why it cannot be used now. */
  problem: errorInfoSchema.optional(),
  /** Its provider finds it when it is plugged in. Only such a device is used without being named. */
  discovered: z.boolean().optional(),
  /** Using it opens a session, which may cost money. So it is used only when the person asks for it. */
  onDemand: z.boolean().optional(),
  /** For a further session of a saved device: that device's id. */
  copyOf: z.string().optional(),
});
export type DeviceInfo = z.infer<typeof deviceInfoSchema>;

export const isDiscovered = ({ discovered }: DeviceInfo): boolean => discovered === true;

export const deviceLabel = ({ name, simulated }: Pick<DeviceInfo, 'name' | 'simulated'>): string =>
  simulated ? `${name} (simulated)` : name;

export const tunnelSchema = z.object({
  device: z.string(),
  /** On loopback. */
  localPort: z.int(),
  /** Missing for the device itself. */
  host: z.string().optional(),
  port: z.int(),
});
export type Tunnel = z.infer<typeof tunnelSchema>;

export const formatTunnel = ({ localPort, host, port }: Tunnel): string =>
  `127.0.0.1:${localPort} leads to ${host ? `${host}:${port}` : `the device's port ${port}`}`;

export const deviceListSchema = z.object({
  devices: z.array(deviceInfoSchema),
  /** Why no real device can be listed. */
  problem: errorInfoSchema.optional(),
});
export type DeviceList = z.infer<typeof deviceListSchema>;

/** One way of doing something on a device, with the reason and the remedy if it is not the best way. */
const backendSchema = z.object({
  name: z.string(),
  fallback: z.string().optional(),
  fix: z.string().optional(),
});
export type Backend = z.infer<typeof backendSchema>;

export const backendsSchema = z.object({
  tree: backendSchema,
  input: backendSchema,
  text: backendSchema,
  picture: backendSchema,
});
export type Backends = z.infer<typeof backendsSchema>;

export const namedBackends = ({ tree, input, text, picture }: Backends): [string, Backend][] =>
  Object.entries({ Tree: tree, Input: input, Text: text, 'Live view': picture });

export const formatBackends = (backends: Backends): string =>
  namedBackends(backends)
    .map(([purpose, { name }]) => `${purpose}: ${name}.`)
    .join(' ');

/** `auto` turns to root after a refusal, `required` starts there, and `never` forbids it. */
export const rootModeSchema = z.enum(['auto', 'required', 'never']);
export type RootMode = z.infer<typeof rootModeSchema>;

export const profileSchema = z.object({
  name: z.string().trim().min(1).max(100),
  device: z.string(),
  rootMode: rootModeSchema.optional(),
});
export type Profile = z.infer<typeof profileSchema>;

/** What this computer remembers of one phone. */
const phoneRecordSchema = z.object({
  /** The user has said that it contains nothing private, so the snapshot helper may open its port there. */
  dedicated: z.boolean().optional(),
  helperRefusal: z.object({ at: z.iso.datetime(), problem: errorInfoSchema }).optional(),
  /** The package of a Portal that Tapwarden installed. */
  installedPortal: z.string().optional(),
});
export type PhoneRecord = z.infer<typeof phoneRecordSchema>;

/** What a provider needs besides the id to open a device. */
const deviceConfigSchema = z.object({
  address: z.string().optional(),
  options: z.record(z.string(), z.json()).optional(),
  /** Only references are stored, so that no file contains a key. */
  credentials: z
    .record(z.string(), z.string().regex(/^\$\{secret\.\w+\}$/, 'must be ${secret.NAME}'))
    .optional(),
});
export type DeviceConfig = z.infer<typeof deviceConfigSchema>;

export const knownDevicesSchema = z.object({
  /** Network addresses that have been connected to, latest first. */
  remembered: z.array(z.string()).default([]),
  profiles: z.array(profileSchema).default([]),
  /** The devices that no server lists, such as a browser tab, which the user has added. */
  added: z.array(z.string()).default([]),
  /** By device id. */
  configs: z.record(z.string(), deviceConfigSchema).optional(),
  /** By model and hardware serial. */
  phones: z.record(z.string(), phoneRecordSchema).optional(),
});
export type Known = z.infer<typeof knownDevicesSchema>;

/** H.264 in Annex B form. A configuration comes first, and again after each rotation. A `jpeg` is one whole picture. */
export const videoPacketSchema = z.object({
  type: z.enum(['configuration', 'data', 'jpeg']),
  keyframe: z.boolean().optional(),
  data: bytesSchema,
});
export type VideoPacket = z.infer<typeof videoPacketSchema>;

/** One line of `doctor`. A `note` is a limit that the product works within. */
export const findingSchema = z.object({
  check: z.string(),
  status: z.enum(['ok', 'note', 'failed']),
  detail: z.string(),
  fix: z.string().optional(),
  code: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const okFinding = (check: string, detail: string): Finding => ({ check, status: 'ok', detail });

export const noteFinding = (check: string, detail: string, fix?: string): Finding => ({
  check,
  status: 'note',
  detail,
  fix,
});

export const failedFinding = (check: string, { message, next, code }: ErrorInfo): Finding => ({
  check,
  status: 'failed',
  detail: message,
  fix: next,
  code,
});
