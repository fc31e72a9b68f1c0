export const SECRET_REFERENCE = /\$\{secret\.(\w+)\}/g;

export const secretsNamedIn = (text: string): string[] =>
  [...text.matchAll(SECRET_REFERENCE)].map(([, name = '']) => name);
