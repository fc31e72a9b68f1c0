import { expect, it } from 'vitest';
import { headline } from './text';

it.each([
  ['tap  Save', 'tap Save'],
  ['open Shop, tap Cart, tap Pay', 'open Shop, tap Cart'],
  ['Make the whole phone dark', 'Make the whole phone'],
  ['設定'.repeat(11), `${'設定'.repeat(9)}設…`],
])('names %s by whole clauses or words', (text, name) => {
  expect(headline(text, 20)).toBe(name);
});
