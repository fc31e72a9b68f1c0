import { expect, it } from 'vitest';
import { longRun, TURNS_PER_ROUND } from '../../../../testing/long-run';

it('the prompt stops growing once it holds thirty facts, and its steps keep their numbers', async () => {
  const prompts = (await longRun(13))
    .map(({ prompt }) => prompt)
    .filter((_, turn) => turn % TURNS_PER_ROUND === 0);
  // Only the numbers of the steps get longer.
  const sizes = prompts.map((prompt) => prompt.replace(/\d+/g, '0').length);
  expect(sizes[9]).toBeLessThan(sizes[10]);
  expect(new Set(sizes.slice(10))).toEqual(new Set([sizes[10]]));

  const last = prompts.at(-1);
  const listed = (what) => last.match(new RegExp(`^- ${what} \\d+`, 'gm'));
  expect(['Hint', 'Fact', 'Intention'].map((what) => listed(what).length)).toEqual([5, 10, 20]);
  expect([listed('Hint').at(-1), listed('Fact').at(-1)]).toEqual(['- Hint 0012', '- Fact 0012']);
  expect(last).toMatch(
    /\(21 earlier steps left out\)\n22 to 36, in short: .*\(not done\)\n37\. .*\n38\. .*\n39\. .*FAILED.*\n\n/,
  );
});
