import { expect, test } from 'vitest';
import { mergeNote } from './annotations';

test.each([
  ['nobody else wrote', 'Mine', 'Mine', 'Mine too', 'Mine too'],
  ['a line was added', 'Mine\nTheirs', 'Mine', 'Mine too', 'Mine too\nTheirs'],
  ['the added line contains the note', 'a\nIt has a fault', 'a', 'ab', 'ab\nIt has a fault'],
  ['words were added to its line', 'Mine, and theirs', 'Mine', 'Mine too', 'Mine too, and theirs'],
  ['both began with no note', 'Theirs', '', 'Mine', 'Theirs\nMine'],
  ['it was rewritten', 'Theirs', 'Mine', 'Mine too', 'Theirs\nMine too'],
])('an edited note keeps all text when %s', (_, stored, before, after, merged) => {
  expect(mergeNote(stored, before, after)).toBe(merged);
});
