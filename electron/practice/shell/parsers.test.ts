import { expect, it } from 'vitest';
import { damaged, forAll, stretched, unlessRefused } from '../../../testing/fuzz';
import { parseScript, ShellSyntaxError } from './syntax';

const script = `A=1 echo "a $B \${C} \\" $(d 'e')" \`f\` 'g' \\h 2>&1 >>i | j && k || l; m & # n\no`;

it('a damaged or stretched script gives commands that are not empty, or a syntax error', async () => {
  const check = async (text) => {
    const commands = (await unlessRefused(() => parseScript(text), ShellSyntaxError)) ?? [];
    expect(commands.filter(({ words, redirects }) => words.length + redirects.length === 0)).toEqual([]);
  };
  expect(parseScript(script)).toHaveLength(6);
  await forAll(damaged(script), check, 300);
  await forAll(stretched(4000, script), ({ text }) => check(text), 10);
});
