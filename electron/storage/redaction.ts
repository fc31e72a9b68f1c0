import os from 'node:os';
import { pathToFileURL } from 'node:url';
import { TapwardenError } from '#shared/errors';
import { escapeRegExp } from '#shared/text';

const MAX_FRAMES = 12;
const ENGINE_ERROR = /^(Type|Range|Reference)Error$/;
const WEB_ADDRESS = /\b((?:https?|wss?):\/\/)(?:[^\s/]*@)?([^\s/?#"')]+)[^\s"')]*/gi;

/** Reduces each web address to its server, because any other part may contain a key, and hides the home folder. */
export function redact(text: string, home = os.homedir()): string {
  const spellings = [pathToFileURL(home).href, home, home.replaceAll('\\', '/')];
  const inHome = new RegExp(`(?:${spellings.map(escapeRegExp).join('|')})(?![\\p{L}\\d])`, 'giu');
  // A service's home may be the root folder.
  return (home.length > 1 ? text.replace(inHome, '~') : text).replace(WEB_ADDRESS, '$1$2');
}

/** Any message may repeat a screen, so only the JavaScript engine's is kept, up to where it quotes a value. */
export const formatError = (name: string, message: string): string =>
  ENGINE_ERROR.test(name) ? `${name}: ${message.replace(/\s*(\(reading|Received|['"`:\n])[^]*/, '')}` : name;

/** What went wrong, and where in the code, with none of the user's text. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  if (error instanceof TapwardenError) return error.code;
  const { name, message, stack = '', code, syscall } = error as NodeJS.ErrnoException;
  const frames = stack.replace(message, '').match(/^ +at .+/gm) ?? [];
  const what = [formatError(name, message), code, syscall].filter(Boolean).join(' ');
  return [what, ...frames.slice(0, MAX_FRAMES)].join('\n');
}
