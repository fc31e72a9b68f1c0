import { z } from 'zod';
import { MAX_IDLE_SECONDS, webDriverPlatforms } from './webdriver';

/** A token's name follows, as in `shared:lab`. */
export const SHARED_PREFIX = 'shared:';
export const SHARING_PORT = 7656;
export const TOKEN_VARIABLE = 'TAPWARDEN_SHARE_TOKEN';

export const absolutePathSchema = z.string().regex(/^(\/|[a-z]:[\\/]|\\\\)/i, 'must be an absolute path');

/** Whether the window accepts shared devices, and where. */
export const sharingSettingsSchema = z.strictObject({
  accept: z.boolean().default(false),
  address: z.string().trim().default('127.0.0.1'),
  port: z.int().min(0).max(65_535).default(SHARING_PORT),
  certificate: absolutePathSchema.optional(),
  key: absolutePathSchema.optional(),
});
export type SharingSettings = z.infer<typeof sharingSettingsSchema>;

export const shareNameSchema = z
  .string()
  .regex(/^[a-z\d][\w-]{0,39}$/i, 'must be up to 40 letters, digits, hyphens and underscores');

/** What a lender says about its device. It has no address and no path, because the lender is not trusted. */
export const offerSchema = z.object({
  protocol: z.enum(['adb', 'webdriver']),
  platform: z.enum(webDriverPlatforms),
  name: z.string().regex(/^\P{C}{1,100}$/u),
  simulated: z.boolean(),
  /** A hash that is the same whenever this device is shared. */
  fingerprint: z.string().regex(/^[\da-f]{64}$/),
  /** The lender reaches it over a network. */
  isWireless: z.boolean().optional(),
  hasLiveVideo: z.boolean().optional(),
  onDemand: z.boolean().optional(),
  idleSeconds: z.number().min(1).max(MAX_IDLE_SECONDS).optional(),
});
export type Offer = z.infer<typeof offerSchema>;

export const shareTokenSchema = z.object({
  id: z.uuid(),
  name: shareNameSchema,
  /** The first device that used the token. No other can. */
  device: offerSchema.optional(),
});
export type ShareToken = z.infer<typeof shareTokenSchema>;

export const sharedId = (name: string): string => SHARED_PREFIX + name;

/** What the lender runs. An address that means "every interface" is replaced, because nobody can connect to it. */
export const shareCommand = (url: string): string =>
  `tapwarden share -d DEVICE --to ${url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, '//THIS_COMPUTER:')}`;
