import { newError } from '../errors';
import { quoted } from '../text';

export const DEFAULT_CONDITION = 'default';

/** How a device is set for one run. What is missing stays as it is. */
export interface Condition {
  /** The same for every spelling of it. */
  name: string;
  dark?: boolean;
  fontScale?: number;
  /** A BCP 47 tag. */
  language?: string;
  orientation?: 'portrait' | 'landscape';
  offline?: boolean;
}

const LARGE_FONT = 1.3;

function languageTag(text: string): string | undefined {
  try {
    return /^[a-z]{2,3}(-|$)/.test(text) ? Intl.getCanonicalLocales(text)[0] : undefined;
  } catch {
    return undefined;
  }
}

function partOf(written: string): Condition | undefined {
  const text = written
    .trim()
    .toLowerCase()
    .replace(/\s*[=:]\s*/, '=')
    .replace(/[\s_]+/g, '-');
  const [, key, value = ''] = /^(font(?:-?scale)?|lang(?:uage)?|locale)[=-](.+)$/.exec(text) ?? [];
  if (key?.startsWith('font') ?? text === 'large-font') {
    const fontScale = key ? Number(value) : LARGE_FONT;
    return fontScale >= 0.5 && fontScale <= 2 ? { name: `font=${fontScale}`, fontScale } : undefined;
  }
  const language = languageTag(value);
  if (language) return { name: `language=${language}`, language };
  const name = text.replace(/^orientation=|-?mode$/, '');
  if (name === 'dark' || name === 'light') return { name, dark: name === 'dark' };
  if (name === 'portrait' || name === 'landscape') return { name, orientation: name };
  if (name === 'offline') return { name, offline: true };
  return name === DEFAULT_CONDITION ? { name } : undefined;
}

/** Reads one condition, such as `dark+font=1.3`. */
export function parseCondition(text: string): Condition {
  const parts = text.split('+').map((written) => {
    const part = partOf(written);
    if (part) return part;
    throw newError.USAGE(
      `${quoted(written)} is not a condition.`,
      'Use default, dark, light, font=1.3 (0.5 to 2), language=de, landscape, portrait or offline. Combine them with +.',
    );
  });
  const keys = parts.flatMap((part) => Object.keys(part)).filter((key) => key !== 'name');
  if (new Set(keys).size < keys.length)
    throw newError.USAGE(`${quoted(text)} sets one thing twice.`, 'Separate two conditions with a comma.');
  const names = parts.map(({ name }) => name).filter((name) => name !== DEFAULT_CONDITION);
  return parts.reduce((all, part) => ({ ...part, ...all }), {
    name: names.sort().join('+') || DEFAULT_CONDITION,
  });
}
