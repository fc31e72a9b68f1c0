import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { longRun, TURNS_PER_ROUND } from '../long-run';
import { verdict } from './figures';

const ROUNDS = 50;
/** The last limit to be reached is that of thirty facts. */
const FULL_AFTER = 10 * TURNS_PER_ROUND;

it('the prompt over a long run', async () => {
  const sizes = (await longRun(ROUNDS)).map(({ body }) =>
    countTokens([JSON.stringify(body.tools), ...body.messages.map(({ content }) => content)].join('\n')),
  );
  const whenFull = Math.max(...sizes.slice(0, FULL_AFTER + TURNS_PER_ROUND));
  const later = Math.max(...sizes.slice(FULL_AFTER + TURNS_PER_ROUND));
  console.table([
    {
      measure: `Prompt size (o200k) over ${sizes.length} turns`,
      target: 'stops growing once the history is full',
      result: `${sizes[0]} at first, ${whenFull} by turn ${FULL_AFTER + TURNS_PER_ROUND}, at most ${later} after`,
      verdict: verdict(later <= whenFull),
    },
  ]);
  expect(later).toBeLessThanOrEqual(whenFull);
}, 300_000);
