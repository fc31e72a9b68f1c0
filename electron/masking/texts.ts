import { fileName } from '#shared/runs/events';
import type { Secrets } from '../storage/secrets';

export type Rewrite = (text: string) => string;

/** These contain our own words, names and times, which a short secret would otherwise break. */
const FIXED_KEYS = new Set(
  'type at from time series kind by action about ask status outcome recording is code level role answer automation suite'.split(
    ' ',
  ),
);

const FILE_KEYS = new Set(['tree', 'image', 'prompt', 'file']);

/** The id of a run or a device is fixed. In an action or a selector, an id is the user's text. */
const isFixed = (key: string, text: string, owner: object): boolean =>
  FIXED_KEYS.has(key) ||
  (key === 'id' && ('format' in owner || 'simulated' in owner)) ||
  (FILE_KEYS.has(key) && fileName.safeParse(text).success);

/** Rewrites every text in a value, but for those under `kept` keys. */
export const rewriteTexts = <Value>(value: Value, rewrite: Rewrite, kept: string[] = []): Value =>
  JSON.parse(JSON.stringify(value), function (this: object, key, each: unknown) {
    return typeof each === 'string' && !isFixed(key, each, this) && !kept.includes(key)
      ? rewrite(each)
      : each;
  }) as Value;

/** These events contain only what Tapwarden or the device's system wrote. */
const WITHOUT_USER_TEXT = ['observed', 'logged', 'filmed', 'system_described', 'app_described'];

/** Every event passes here before it is stored or sent. */
export const maskEvent = <Event extends { type: string }>(event: Event, secrets: Secrets): Event =>
  !secrets.any || WITHOUT_USER_TEXT.includes(event.type)
    ? event
    : rewriteTexts(event, secrets.mask, ['file', 'app', 'allowedApps']);
