import { type Element, shortId } from './screen/model';

export const SECRET_REFERENCE = /\$\{secret\.(\w+)\}/g;

export const secretsNamedIn = (text: string): string[] =>
  [...text.matchAll(SECRET_REFERENCE)].map(([, name = '']) => name);

export const secretNameFor = (field: Element | undefined): string =>
  shortId(field?.id ?? '')
    .replace(/\W/g, '_')
    .toUpperCase() || 'PASSWORD';
