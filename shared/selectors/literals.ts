import { escapeRegExp, shorten } from '../text';

const MAX_NAME_LENGTH = 80;

/** Keeps text from being read as an expression. A secret's reference is meant as one. */
export const asLiteral = (text: string): string => text.replace(/\$\{(?!secret\.\w+\})/g, '\\${');

/** Text also matches literally, so it is escaped only where it could match much else. */
export function asPattern(text: string): string {
  const flat = text.replaceAll('\n', ' ');
  if (flat.length > MAX_NAME_LENGTH)
    return `${escapeRegExp(shorten(flat, MAX_NAME_LENGTH / 2).slice(0, -1))}.*`;
  return /[*+?|]|\$\{(?!secret)/.test(flat) ? escapeRegExp(flat) : flat;
}
