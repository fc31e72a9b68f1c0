import type { Element, Screen } from '#shared/screen/model';
import { isPassword } from './fields';

const isSeparator = (character: string): boolean => !/[\p{L}\p{N}\p{So}]/u.test(character);

/** Fields add capitals of their own, and may show any kind of space for another. */
const charactersOf = (text: string): string[] =>
  Array.from(text.normalize().toLowerCase().replace(/\s/g, ' '));

/** Where the typed text ends if it begins at `from`, with nothing between its characters but separators. */
function endOf(typed: string[], held: string[], from: number): number | undefined {
  let at = from;
  for (const wanted of typed) {
    while (at < held.length && held[at] !== wanted && isSeparator(held[at] ?? '')) at++;
    if (held[at++] !== wanted) return undefined;
  }
  return at;
}

/** Whether a field's value has every typed character, in order. The field may have added separators. */
export function holdsTyped(value: string, text: string, { alone }: { alone: boolean }): boolean {
  const [held, typed] = [charactersOf(value), charactersOf(text)];
  if (!alone) return held.some((first, from) => first === typed[0] && endOf(typed, held, from) !== undefined);
  const end = endOf(typed, held, 0);
  return end !== undefined && held.slice(end).every(isSeparator);
}

/** Android draws a password as dots, and may leave the last character readable for a moment. */
const isDots = (value: string): boolean => /^([^\p{L}\p{N}\s])\1*.?$|^.$/u.test(value);

interface Typed {
  text: string;
  /** The text with its secrets masked, as screens have them. */
  shown: string;
  /** The field as it was. */
  before?: Element;
  replaces: boolean;
}

/** Whether the field now contains the text. Undefined if it cannot be read back. */
export function hasArrived(
  { text, shown, before, replaces }: Typed,
  now: Element | undefined,
  { nodes }: Screen,
): boolean | undefined {
  if (!now) return undefined;
  const { value = '' } = now;
  const hasChanged = replaces || value !== before?.value;
  if (!isPassword(now)) return value !== '' && hasChanged && holdsTyped(value, shown, { alone: replaces });
  // An empty field gives its hint as its text. Some versions of Android give no text for any password.
  if (nodes[now.node]?.text === '') return undefined;
  return hasChanged && (value.includes(shown) || (isDots(value) && value.length >= text.length));
}
