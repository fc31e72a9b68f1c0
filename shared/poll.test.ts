import { expect, it } from 'vitest';
import { poll } from './poll';

it('returns the first value that meets the condition, with a log of the attempts', async () => {
  const answers = ['offline', 'offline', 'unauthorized', 'ready', 'later'];
  const options = { until: (state) => state === 'ready', timeoutMs: 60_000, describe: String };
  expect(await poll(async () => answers.shift(), options)).toEqual({
    value: 'ready',
    timedOut: false,
    log: '2 × offline, 1 × unauthorized, 1 × ready',
  });
});

it('reads once even with no time, and ends at Stop', async () => {
  const [read, until] = [async () => 'no', () => false];
  expect(await poll(read, { until, timeoutMs: 0 })).toMatchObject({ value: 'no', timedOut: true });
  await expect(poll(read, { until, timeoutMs: 60_000, signal: AbortSignal.abort('stop') })).rejects.toBe(
    'stop',
  );
});
