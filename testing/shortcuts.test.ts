import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { shortcuts } from '../renderer/commands/shortcuts';
import { root } from './requirements';

const EVERY_LIST = 'Lists and fields';
/** Where the keys of a file work. The first match counts. */
const places = [
  [/^(app|devices)\//, 'Everywhere'],
  [/^live\/(Question|SteeringBar|ProposalCard)/, 'A running goal'],
  [/^live\//, 'Device'],
  [/^screen\//, 'Elements'],
  [/^review\/|^library\/OpenedRun/, 'An opened run'],
  [/^library\//, 'Saved runs'],
  [/^compare\//, 'Comparing'],
  [/^tests\/CodeEditor/, 'The flow editor'],
  [/./, EVERY_LIST],
];
/** CodeMirror binds these itself. */
const BUILT_IN = ['The flow editor: ctrl+space', 'The flow editor: tab'];

const plain = (key) => (key === ' ' ? 'space' : key.toLowerCase().replace('arrow', '').replace('-', '+'));

/** A handler tests the modifiers apart from the key, so only the key is known of it. */
function bindingsIn(source) {
  const found = (pattern) => [...source.matchAll(pattern)].map(([, key]) => plain(key));
  return [
    ...found(/(?:useKey\(|\bkey: (?='Mod))'([^']+)'/g).map((key) => ({ key, isWhole: true })),
    ...found(/\bkey [!=]== '([A-Z]\w+|[a-z ])'/g).map((key) => ({ key })),
    ...(/\[\s*event\.key\s*\]/.test(source) ? found(/\b(Arrow\w+|Page\w+|Home|End):/g) : []).map((key) => ({
      key,
    })),
  ];
}

test('the sheet of shortcuts lists each key that the source binds, in its place, and no other', () => {
  const folder = path.join(root, 'renderer');
  const bound = readdirSync(folder, { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => {
      const [, place] = places.find(([pattern]) => pattern.test(file));
      return bindingsIn(readFileSync(path.join(folder, file), 'utf8')).map((each) => ({
        ...each,
        place,
        file,
      }));
    });
  const listed = Object.entries(shortcuts).flatMap(([place, rows]) =>
    rows.flatMap(([, ...keys]) => keys.map((key) => ({ place, key }))),
  );
  const agree = (binding, { place, key }) =>
    (place === binding.place || place === EVERY_LIST) &&
    binding.key === (binding.isWhole ? key : key.split('+').at(-1));

  expect(bound.filter((binding) => !listed.some((row) => agree(binding, row)))).toEqual([]);
  expect(
    listed
      .filter((row) => !bound.some((binding) => agree(binding, row)))
      .map(({ place, key }) => `${place}: ${key}`),
  ).toEqual(BUILT_IN);
});
