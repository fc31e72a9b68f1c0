const PASSWORD_DOTS = '[masked]';
const NAME = String.raw`[\w-]{0,40}(?:token|secret|passw(?:or)?d|pwd|api[_-]?key|session[_-]?id|signature)`;

const CREDENTIALS = [
  /(\b(?:(?:proxy-)?authorization|(?:set-)?cookie)\\?["']?\s*[:=]\s*\\?["']?)[^"'\\\n]+/gi,
  /(\bBearer\s+)[\w.~+/=-]{8,}/gi,
  // A window's token in Android's own lines is no credential.
  new RegExp(
    String.raw`(\b${NAME}\\?["']?\s*[:=]\s*\\?["']?)(?!\$\{secret\.|\[masked|\[part of|null\b|android\.|\w+\{)[^\s"'\\&,;]+`,
    'gi',
  ),
  /()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
];

/** Masks credentials that can be recognised by their form: headers, tokens, keys and passwords in addresses. */
export const maskCredentials = (text: string): string =>
  CREDENTIALS.reduce((rest, pattern) => rest.replace(pattern, `$1${PASSWORD_DOTS}`), text);
