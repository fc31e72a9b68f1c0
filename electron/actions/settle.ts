import { pause } from '../../shared/abort';
import { fingerprint } from '../../shared/screen/current';
import type { Screen } from '../../shared/screen/model';
import type { Reading } from '../devices/device';

const QUIET_MS = 300;
const GIVE_UP_MS = 4000;
const SHORTEST_LOOK_MS = 100;

type Read = (signal: AbortSignal) => Promise<Reading>;

/**
 * Reads until the screen has stood still for the quiet period and `ready` holds. Past the deadline it gives
 * the latest screen, since a stopwatch never stands still and the caller can judge what is missing.
 */
export async function settle(
  read: Read,
  signal: AbortSignal,
  ready: (screen: Screen) => boolean = () => true,
): Promise<Screen> {
  const deadline = performance.now() + GIVE_UP_MS;
  let last: { print: string; since: number } | undefined;
  for (;;) {
    const started = performance.now();
    const { screen, stillMs } = await read(signal);
    const now = performance.now();
    const print = fingerprint(screen);
    if (last?.print !== print) last = { print, since: now };
    const quiet = Math.max(stillMs, started - last.since) >= QUIET_MS;
    // A screen that gives no tree costs up to ten seconds a try.
    if ((quiet && ready(screen)) || screen.unreadable || now >= deadline) return screen;
    await pause(Math.max(0, SHORTEST_LOOK_MS - (now - started)), signal);
  }
}
