import { fileName } from '../../shared/runs/events';

export type Rewrite = (text: string) => string;

/** These hold our own words, names and times, which a short secret would otherwise break. */
const FIXED_KEYS = new Set(
  'type at from time id series kind by action about ask status outcome recording is code level role'.split(
    ' ',
  ),
);

const FILE_KEYS = new Set(['tree', 'image', 'prompt', 'file']);

const isFixed = (key: string, text: string): boolean =>
  FIXED_KEYS.has(key) || (FILE_KEYS.has(key) && fileName.safeParse(text).success);

/** Rewrites every text in a value, but for those under `kept` keys. */
export const rewriteTexts = <Value>(value: Value, rewrite: Rewrite, kept: string[] = []): Value =>
  JSON.parse(JSON.stringify(value), (key, each: unknown) =>
    typeof each === 'string' && !isFixed(key, each) && !kept.includes(key) ? rewrite(each) : each,
  ) as Value;
