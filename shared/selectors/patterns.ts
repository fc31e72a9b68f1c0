import { comparable } from '../text';
import { fromJavaRegex } from './java-patterns';

/** Undefined if it is no regular expression, and so plain text. */
function compiled(pattern: string): RegExp | undefined {
  const heedsCase = pattern.startsWith('(?-i)');
  const body = fromJavaRegex(heedsCase ? pattern.slice('(?-i)'.length) : pattern);
  try {
    // Alone first, so that a stray bracket cannot pair with ours.
    return new RegExp(`(?:${new RegExp(body, 'u').source})(?![^])`, heedsCase ? 'msyu' : 'msyui');
  } catch {
    return undefined;
  }
}

export interface PatternQuery {
  pattern: string;
  values: Set<string>;
}

/** As in Maestro, a pattern matches a whole value, as a regular expression or literally, in any case. */
export function fittingValues({ pattern, values }: PatternQuery): Set<string> {
  const regex = compiled(pattern);
  const literal = pattern.startsWith('(?-i)') ? undefined : comparable(pattern);
  const fits = (value: string): boolean => {
    if (regex) regex.lastIndex = 0;
    return regex?.test(value) === true;
  };
  return new Set(
    [...values].filter(
      (value) =>
        value !== '' && (fits(value) || fits(value.replaceAll('\n', ' ')) || comparable(value) === literal),
    ),
  );
}
