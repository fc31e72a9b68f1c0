import { parseDocument } from 'yaml';
import { actionNamed } from '../actions/parse';
import { isCommand } from './commands';

// A disabled step is a step that is commented out, so that Maestro leaves it out too.

const FIRST_LINE = /^( *)# ?- +(\w+)(?::|\s*$|\s+#)/;

export const commentOut = (lines: string[], indent: number): string[] =>
  lines.map((line) => `${' '.repeat(indent)}# ${line.slice(indent)}`.replace(/^( *#) $/, '$1'));

export const uncomment = (line: string): string => line.replace(/^( *)# ?/, '$1');

/** How many lines the disabled step that begins at this line has. It is 0 for any other comment. */
function lengthAt(lines: string[], start: number): number {
  const [, indent, name = ''] = FIRST_LINE.exec(lines[start] ?? '') ?? [];
  if (indent === undefined || !(isCommand(name) || actionNamed(name))) return 0;
  const inner = new RegExp(`^${indent}#( {2,}\\S| *$| #)`);
  let end = start + 1;
  while (inner.test(lines[end] ?? '')) end++;
  while (/^ *#( *| #.*)$/.test(lines[end - 1] ?? '')) end--;
  const { errors } = parseDocument(lines.slice(start, end).map(uncomment).join('\n'));
  return errors.length === 0 ? end - start : 0;
}

/** The lines as they would be with every step enabled, and the first line of each disabled step, counted from 1. */
export function withAllEnabled(original: string[]): { lines: string[]; disabled: Set<number> } {
  const lines = [...original];
  const disabled = new Set<number>();
  for (let at = 0; at < lines.length; at++) {
    const length = lengthAt(lines, at);
    if (length > 0) disabled.add(at + 1);
    lines.splice(at, length, ...lines.slice(at, at + length).map(uncomment));
  }
  return { lines, disabled };
}
