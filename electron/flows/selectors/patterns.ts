import { createContext, Script } from 'node:vm';
import { TapwardenError } from '../../../shared/errors';
import { comparable } from '../../../shared/text';
import { fromJavaRegex } from './java-patterns';

const LONGEST_MATCH_MS = 2000;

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

export interface Question {
  pattern: string;
  values: Set<string>;
}

/** As in Maestro, a pattern matches a whole value, as a regular expression or as it stands, in any case. */
export function fittingValues({ pattern, values }: Question): Set<string> {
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

const context = createContext({});
const call = new Script('work()');

/** Undefined if the time ran out. Nothing else can interrupt a pattern that backtracks without end. */
export function within<T extends object>(ms: number, work: () => T): T | undefined {
  try {
    return call.runInContext(Object.assign(context, { work }), { timeout: ms }) as T;
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}

export function inTime<T extends object>(work: () => T): T {
  const result = within(LONGEST_MATCH_MS, work);
  if (result) return result;
  throw new TapwardenError(
    'INVALID_FLOW',
    `The selector took more than ${LONGEST_MATCH_MS / 1000} s to match.`,
    'Simplify its regular expression.',
  );
}
