/** The indentation of a new line, from the text before the cursor. Only a key without a value opens a level. */
export function indentAfter(before: string): number {
  const [, spaces = '', dash = '', rest = ''] = /^( *)(- +)?(.*)$/.exec(before) ?? [];
  const opensLevel = /^[^"'#]+:(\s+[|>][+-]?)?\s*(\s#.*)?$/.test(rest);
  return spaces.length + (opensLevel ? dash.length + 2 : 0);
}
