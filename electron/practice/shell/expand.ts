import { posix } from 'node:path';
import { escapeRegExp } from '#shared/text';
import type { Files } from '../files';
import type { Word } from './syntax';

export interface Scope {
  variables: Map<string, string>;
  files: Files;
  /** Runs a `$(…)` and gives what it printed. */
  capture: (script: string) => Promise<string>;
}

// While a word is expanded, its unquoted special characters are stood in for by private-use ones.
const SPECIAL = '{},*?~';
const [OPEN, CLOSE, COMMA, STAR, MARK, TILDE] = ['\uf000', '\uf001', '\uf002', '\uf003', '\uf004', '\uf005'];
const activate = (text: string, which = /[{},*?~]/g): string =>
  text.replace(which, (found) => String.fromCharCode(0xf000 + SPECIAL.indexOf(found)));
const restore = (text: string): string =>
  text.replace(/[\uf000-\uf005]/g, (found) => SPECIAL.charAt(found.charCodeAt(0) - 0xf000));

/** The arguments that a word becomes: substitution, splitting, braces, tilde, then file names. */
export async function expand(word: Word, scope: Scope): Promise<string[]> {
  const fields: string[] = [];
  let current: string | undefined;
  for (const part of word) {
    if ('text' in part) {
      current = (current ?? '') + (part.quoted ? part.text : activate(part.text));
      continue;
    }
    const value =
      'variable' in part
        ? (scope.variables.get(part.variable) ?? '')
        : (await scope.capture(part.script)).replace(/\n+$/, '');
    const pieces = part.quoted ? [value] : activate(value, /[*?]/g).split(/[ \t\n]+/);
    pieces.forEach((piece, position) => {
      if (position > 0 && current !== undefined) fields.push(current);
      if (position > 0) current = undefined;
      if (piece !== '') current = (current ?? '') + piece;
    });
  }
  if (current !== undefined) fields.push(current);
  const home = new RegExp(`^${TILDE}(?=/|$)`);
  return fields
    .flatMap(expandBraces)
    .flatMap((field) => matchFiles(field.replace(home, scope.variables.get('HOME') ?? ''), scope.files))
    .map(restore);
}

function expandBraces(field: string): string[] {
  const group = new RegExp(`${OPEN}([^${OPEN}${CLOSE}]*${COMMA}[^${OPEN}${CLOSE}]*)${CLOSE}`).exec(field);
  if (!group) return [field];
  const [before, after] = [field.slice(0, group.index), field.slice(group.index + group[0].length)];
  return (group[1] ?? '').split(COMMA).flatMap((choice) => expandBraces(before + choice + after));
}

/** Wildcards in the last segment of a path. With no match the word stays as it is. */
function matchFiles(field: string, files: Files): string[] {
  const name = posix.basename(field);
  if (!name.includes(STAR) && !name.includes(MARK)) return [field];
  const folder = field.slice(0, field.lastIndexOf(name));
  const pattern = new RegExp(
    `^${restore(escapeRegExp(name).replaceAll(STAR, '.*').replaceAll(MARK, '.')).replace(/[{}]/g, '\\$&')}$`,
  );
  const matches = files.list(restore(folder) || '/').filter((entry) => pattern.test(entry));
  return matches.length > 0 ? matches.map((entry) => folder + entry) : [field];
}
