/** A command line in which the device's shell sees each word as exactly one argument. */
export function commandLine(words: (string | number)[]): string {
  return words.map((word) => quote(String(word))).join(' ');
}

function quote(word: string): string {
  // The service name that carries a command ends at the first NUL.
  if (word.includes('\0')) throw new RangeError('A command cannot contain a NUL character.');
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
