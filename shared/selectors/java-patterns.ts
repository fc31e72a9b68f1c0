import { newError } from '../errors';
import { escapeRegExp, quoted } from '../text';

/** Java's named classes, as the inside of a JavaScript class. */
const CLASSES: Partial<Record<string, string>> = {
  Lower: 'a-z',
  Upper: 'A-Z',
  Alpha: 'a-zA-Z',
  Digit: '0-9',
  Alnum: 'a-zA-Z0-9',
  XDigit: '0-9a-fA-F',
  Punct: '!-\\/:-@\\[-`\\{-~',
  Graph: '!-~',
  Print: ' -~',
  ASCII: '\\0-\\x7f',
  Blank: ' \\t',
  Space: '\\s',
  IsAlphabetic: '\\p{Alphabetic}',
  IsLetter: '\\p{L}',
  IsDigit: '\\p{Nd}',
  h: '\\t\\p{Zs}',
};
const OUTSIDE_CLASS: Partial<Record<string, string>> = {
  '\\A': '(?<![^])',
  '\\z': '(?![^])',
  '\\Z': '(?=\\n?(?![^]))',
  '\\R': '(?:\\r\\n|[\\n-\\r\\u0085\\u2028\\u2029])',
  // Treating a possessive quantifier as greedy only lets more texts match.
  '(?>': '(?:',
};
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pP](?:\{\w+\}|\w)|\\x\{\w+\}|\\.|\(\?[a-zA-Z-]+[:)]|\(\?>|\{\d+(?:,\d*)?\}\+?|[*+?]\+|&&|\[\^|./gsu;

function classOf(token: string, isInClass: boolean): string | undefined {
  const [, sign, name = ''] = /^\\([pP])\{?(\w+)/.exec(token) ?? /^\\()(h)$/.exec(token) ?? [];
  if (sign === undefined) return undefined;
  const known = CLASSES[name];
  if (known === undefined) return `\\${sign}{${name.replace(/^Is(?=\w{3})/, 'Script=').replace(/^Is/, '')}}`;
  if (isInClass) return sign === 'P' ? undefined : known;
  return `[${sign === 'P' ? '^' : ''}${known}]`;
}

/**
 * A Java regular expression in JavaScript's Unicode syntax. Maestro ignores case, lets a dot match a line break and
 * anchors at each line, so turning those flags on changes nothing. Throws for what JavaScript cannot express.
 */
export function fromJavaRegex(pattern: string): string {
  let classDepth = 0;
  const refuse = (what: string): never => {
    throw newError.INVALID_FLOW(
      `${quoted(what)} in the pattern ${quoted(pattern)} is Java syntax that Tapwarden does not have.`,
      'Write the pattern without it.',
    );
  };
  return pattern.replace(TOKEN, (token) => {
    if (token.startsWith('\\Q')) return escapeRegExp(token.replace(/^\\Q|\\E$/g, ''));
    if (/^\\([pP].|h$)/.test(token)) return classOf(token, classDepth > 0) ?? refuse(token);
    if (token.startsWith('\\x{')) return token.replace('x', 'u');
    // Java allows a backslash before any sign.
    if (/^\\[^\p{L}\p{N}]$/u.test(token)) return `\\u{${(token.codePointAt(1) ?? 0).toString(16)}}`;
    if (classDepth > 0) {
      if (token === '&&' || token === '[^') return refuse(token);
      if (token !== '[' && token !== ']') return token;
      // A class within a class adds its characters to it.
      classDepth += token === '[' ? 1 : -1;
      return classDepth === 0 ? token : '';
    }
    if (token.startsWith('[')) classDepth = 1;
    if (/^\(\?[a-zA-Z-]+[:)]$/.test(token))
      return /^\(\?[ismud]+.$/.test(token) ? (token.endsWith(':') ? '(?:' : '') : refuse(token);
    if (token.length > 1 && token.endsWith('+')) return token.slice(0, -1);
    return OUTSIDE_CLASS[token] ?? (token === ']' || token === '}' ? `\\${token}` : token);
  });
}

/** A glob as Java reads it. Two stars cross folders, and a slash after them must be there. */
export function fromJavaGlob(glob: string): RegExp {
  const wildcards: Partial<Record<string, string>> = { '**': '.*', '*': '[^/]*', '?': '[^/]' };
  const translate = (part: string): string =>
    part.replace(/\*\*|\[[^\]]+\]|\{[^}]*\}|\\?./gsu, (token) => {
      if (/^\[.+\]$/.test(token))
        return token.replaceAll('\\', '\\\\').replace('[^', '[\\^').replace('[!', '[^');
      if (/^\{.*\}$/.test(token)) return `(?:${token.slice(1, -1).split(',').map(translate).join('|')})`;
      return wildcards[token] ?? escapeRegExp(token.replace(/^\\(?=.)/, ''));
    });
  return new RegExp(`^${translate(glob.replace(/^\.\//, ''))}$`, 's');
}
