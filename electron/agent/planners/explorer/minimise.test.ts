import fc from 'fast-check';
import { expect, it } from 'vitest';
import { minimise } from './minimise';

/** One screen with a button for each number. */
const view = { screen: { id: 0 }, families: new Set(), edges: [] };
const tap = (key) => ({
  step: { kind: 'tap', control: { key } },
  from: view,
  to: view,
  hadEffect: true,
  words: key,
  yaml: '',
});
const wordsOf = (steps) => steps.map(({ words }) => words);

/** Whether the needed steps are all there, in their order. */
const hasInOrder = (needed, steps) =>
  wordsOf(steps).reduce((at, key) => at + Number(key === needed[at]), 0) === needed.length;

it('leaves exactly the steps that a crash needs, also if it needs one twice', async () => {
  const keys = fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 1, maxLength: 60, size: 'max' });
  await fc.assert(
    fc.asyncProperty(keys, fc.uniqueArray(fc.nat(58), { maxLength: 2 }), async (walk, picks) => {
      const needed = walk.filter((_, at) => picks.includes(at) || at === walk.length - 1);
      const { steps, isComplete } = await minimise(walk.map(tap), view, async (some) =>
        hasInOrder(needed, some),
      );
      expect({ steps: wordsOf(steps), isComplete }).toEqual({ steps: needed, isComplete: true });
    }),
    { seed: 18, numRuns: 100 },
  );
});

it('replaces the steps that only filled the time until a late crash with a wait', async () => {
  const replay = async (steps, isLate) =>
    wordsOf(steps)
      .slice(0, isLate ? undefined : -2)
      .includes('cause');
  const found = await minimise(['a', 'cause', 'b', 'c'].map(tap), view, replay);
  expect({ ...found, steps: wordsOf(found.steps) }).toMatchObject({ steps: ['cause'], isLate: true });
});

it('removes a detour whose steps cannot be removed one at a time', async () => {
  const replay = async (steps) => /^start,(open,close,)?end,crash$/.test(wordsOf(steps).join());
  const { steps } = await minimise(['start', 'open', 'close', 'end', 'crash'].map(tap), view, replay);
  expect(wordsOf(steps)).toEqual(['start', 'end', 'crash']);
});

it('gives up on a crash that does not come again', async () => {
  expect(await minimise(['a', 'b'].map(tap), view, async () => false)).toBeUndefined();
});
