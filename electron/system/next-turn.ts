import { setImmediate } from 'node:timers/promises';

/** Lets timers and sockets be served. After input or output, the first immediate still runs before them. */
export async function nextTurn(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
