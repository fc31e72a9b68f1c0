import { expect, it } from 'vitest';
import { formatRate, outcomeOfRate } from './results';

const attempts = (...outcomes) =>
  outcomes.map((outcome, at) => ({ outcome, attempt: at + 1, id: `run-${at}` }));
const notRun = (outcome, from, to) =>
  Array.from({ length: to - from + 1 }, (_, at) => ({ outcome, attempt: from + at }));

it('counts only finished attempts', () => {
  const six = attempts('failed', 'passed', 'passed', 'failed', 'passed', 'passed');
  for (const why of ['stopped', 'error'])
    expect(formatRate([...six, ...notRun(why, 7, 12)])).toBe('failed 2 of 6, 6 not finished');
  expect(outcomeOfRate([...six, ...notRun('stopped', 7, 12)])).toBe('failed');
  expect(outcomeOfRate([...attempts('passed'), ...notRun('stopped', 2, 3)])).toBe('stopped');
  expect(formatRate([...attempts('passed'), ...notRun('error', 1, 1)])).toBe('error 1 of 2');
});
