/** Shortens by whole characters, so that no emoji is split. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The start of a text as a name: whole clauses if any fit, else whole words. */
export function headline(text: string, limit: number): string {
  const line = oneLine(text);
  if (line.length <= limit) return line;
  const start = line.slice(0, limit + 1);
  return (/^(.+)[,.;] /.exec(start) ?? /^(.+) /.exec(start))?.[1] ?? shorten(line, limit);
}

/** Text from a person or a screen, set inside one of our sentences. */
export const quoted = (text: string): string => `"${shorten(oneLine(text), 80)}"`;

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Evens out what a person does not see or cannot type: Settings spells "Wi‑Fi" with U+2011. */
export function comparable(text: string): string {
  return oneLine(
    text
      // Superscripts and fractions stay: 10² is not 102.
      .replace(/[^\p{No}]+/gu, (part) => part.normalize('NFKC'))
      .toLowerCase()
      .replace(/[\p{Cf}\ufffc]/gu, '')
      .replace(/\p{Pd}/gu, '-')
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"'),
  );
}

// Letters of scripts that put spaces between words. Chinese, Japanese and Thai have no such boundary.
const wordCharacter = /[\p{Ll}\p{Lu}\p{Nd}\p{Script=Arabic}\p{Script=Hebrew}]/u;
const joined = (left: string, right: string): boolean =>
  wordCharacter.test(left) && wordCharacter.test(right);

/** Whether `phrase` occurs as whole words: "Saved" is not in "Unsaved", nor "Item 1" in "Item 12". */
export function containsPhrase(text: string, phrase: string): boolean {
  const [whole, part] = [comparable(text), comparable(phrase)];
  if (part === '') return false;
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) {
    const startsInWord = joined(whole.charAt(at - 1), part.charAt(0));
    const endsInWord = joined(part.slice(-1), whole.charAt(at + part.length));
    if (!startsInWord && !endsInWord) return true;
  }
  return false;
}
