import { expect, it } from 'vitest';
import { holdsTyped } from './typed-text';

it.each([
  ['4111111111111111', '4111 1111 1111 1111', true],
  ['5551234', '(555) 12-34', true],
  ['sw1a 1aa', 'SW1A 1AA', true],
  ['1250', '$1,250', true],
  ['a b', 'a\u00a0b', true],
  ['-12.50', '1250', false],
  ['-12.50', '12.50', false],
  ['12.50', '12,50', false],
  ['a@b.c', 'ab.c', false],
  ['two words', 'twowords', false],
  ['hi 😀', 'hi ', false],
  ['12', '102', false],
  ['12', '123', false],
])('%j typed and %j held: %s', (typed, held, isWhole) => {
  expect(holdsTyped(held, typed, { alone: true })).toBe(isWhole);
});

it('finds the text after what the field held before', () => {
  expect(holdsTyped('1 - 1 2', '12', { alone: false })).toBe(true);
  expect(holdsTyped('old 1250', '-12.50', { alone: false })).toBe(false);
});
