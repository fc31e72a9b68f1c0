import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { root } from './requirements';

it('no class is defined by two style sheets, which all share one page', () => {
  const defined = globSync('renderer/**/*.css', { cwd: root, absolute: true }).flatMap((file) => [
    ...new Set(readFileSync(file, 'utf8').match(/^\.[\w-]+(?= \{|,)/gm)),
  ]);
  expect(defined).toContain('.findings');
  expect(defined.filter((name, at) => defined.indexOf(name) !== at)).toEqual([]);
});
