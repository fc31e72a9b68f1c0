import { setImmediate } from 'node:timers/promises';
import type { Sliced } from '../../shared/sliced';

export { atOnce, type Sliced } from '../../shared/sliced';

const LONGEST_BLOCK_MS = 8;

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
