import { setImmediate } from 'node:timers/promises';

const LONGEST_BLOCK_MS = 8;

/** Long work that yields wherever it may be interrupted. */
export type Sliced<Result> = Generator<void, Result, void>;

/** Lets the event loop turn every few milliseconds. Work that is over sooner does not wait at all. */
export async function inSlices<Result>(work: Sliced<Result>): Promise<Result> {
  for (let began = performance.now(); ;) {
    const step = work.next();
    // The caller goes on in this turn, so a long last slice is followed by a pause too.
    if (performance.now() - began > LONGEST_BLOCK_MS) began = await nextTurn();
    if (step.done) return step.value;
  }
}

/** After input or output, the first immediate still runs before any timer or socket is served. */
export async function nextTurn(): Promise<number> {
  await setImmediate();
  await setImmediate();
  return performance.now();
}

export function atOnce<Result>(work: Sliced<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
