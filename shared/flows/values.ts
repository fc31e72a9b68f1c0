import { z } from 'zod';

// A flow's values arrive as text, so that `007` stays as it was typed and any of them can be an expression.

export const text = z.string({
  error: ({ input }) => (input === undefined || input === null ? 'is missing' : 'must be text'),
});
export const flag = z.stringbool('must be true or false').optional();

export const numberIn = (lowest: number, highest: number): z.ZodType<number, string> =>
  text
    .transform((typed) => (typed.trim() === '' ? NaN : Number(typed.replaceAll('_', ''))))
    .refine((value) => value >= lowest && value <= highest, `must be a number from ${lowest} to ${highest}`);
export const wholeIn = (lowest: number, highest: number): z.ZodType<number, string> =>
  numberIn(lowest, highest).transform(Math.trunc);

export const milliseconds = wholeIn(0, 86_400_000).optional();

export const oneOf = <const Word extends string>(...words: Word[]): z.ZodType<Word, string> =>
  text
    .transform((typed) => typed.trim().toLowerCase())
    .pipe(z.enum(words, `must be one of: ${words.join(', ')}`));

export const direction = oneOf('up', 'down', 'left', 'right');
export const point = text.regex(
  /^\s*(\d+(\.\d+)?\s*,\s*\d+(\.\d+)?|(100|\d\d?(\.\d+)?)%\s*,\s*(100|\d\d?(\.\d+)?)%)\s*$/,
  'must be pixels such as "100, 200" or percentages such as "50%, 80%"',
);
export const variables = z.record(z.string(), text, 'must be names with their values').optional();

/** A list may be written as its one item. */
export const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (Array.isArray(value) ? (value as unknown[]) : [value]), z.array(item));

export type Values = Record<string, unknown>;

export const isValues = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The variable for a column of a table: "First name" is `First_name`. */
export const variableNameOf = (header: string): string =>
  header
    .trim()
    .replace(/[^\p{ID_Continue}$]+/gu, '_')
    .replace(/^(?=\d)/, '_');
