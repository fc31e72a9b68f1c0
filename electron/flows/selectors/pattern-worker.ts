import { withDeadline } from '#shared/abort';
import { newError } from '#shared/errors';
import type { Selector } from '#shared/flows/selector';
import type { Screen } from '#shared/screen/model';
import { fittingValues, type PatternQuery } from '#shared/selectors/patterns';
import { prepareMatches } from '#shared/selectors/screen-patterns';
import { Thread } from '../../system/thread';
import type { jobs } from './patterns.thread';

const MATCH_TIMEOUT_MS = 2000;

/** One for each run, which ends with it. */
const workers = new WeakMap<AbortSignal, Thread<typeof jobs>>();

/** Without one of these, a pattern cannot backtrack. */
const REPEATS = /[*+?{|]/;

/** Matches on a thread if a pattern could backtrack without end, because only a thread can be interrupted. */
export async function matchSafely(questions: PatternQuery[], run: AbortSignal): Promise<Set<string>[]> {
  if (!questions.some(({ pattern }) => REPEATS.test(pattern))) return questions.map(fittingValues);
  const worker = workers.get(run) ?? new Thread<typeof jobs>('patterns');
  if (!workers.has(run)) run.addEventListener('abort', () => worker.end(run.reason));
  workers.set(run, worker);
  // Starting the thread does not count toward the timeout.
  await worker.callUntil(run, 'fitting', []);
  const onTimeout = (): Error =>
    newError.INVALID_FLOW(
      `The selector took more than ${MATCH_TIMEOUT_MS / 1000} s to match.`,
      'Simplify its regular expression.',
    );
  return withDeadline({ ms: MATCH_TIMEOUT_MS, signal: run, onTimeout }, (signal) =>
    worker.callUntil(signal, 'fitting', questions),
  );
}

/** Must come before a user's selectors are matched on a screen. That is then quick, however their patterns backtrack. */
export const matchAhead = (selectors: Selector[], screen: Screen, run: AbortSignal): Promise<void> =>
  prepareMatches(selectors, screen, (questions) => matchSafely(questions, run));
