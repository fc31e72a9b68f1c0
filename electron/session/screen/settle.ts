import { sleep } from '#shared/abort';
import { fingerprint } from '#shared/screen/current';
import type { Screen } from '#shared/screen/model';
import type { ScreenRead } from '../../devices/device';

export const QUIET_MS = 300;
const SETTLE_TIMEOUT_MS = 4000;
const POLL_INTERVAL_MS = 100;

export interface SettledScreen {
  screen: Screen;
  /** Since when, by `performance.now()`, it is known not to have changed. */
  since: number;
  /** When the first reading of it began, unless that reading waited for quiet by itself. */
  firstAskedAt?: number;
}

interface SettleOptions {
  ready?: (screen: Screen) => boolean;
  /** Called when a screen is likely to be the settled one, with the time at which that will be known. */
  onQuiet?: (rest: SettledScreen, knownAt: number) => void;
}

/**
 * Reads until the screen has not changed for the quiet period and `ready` is true. At the timeout it returns the latest
 * screen, because some screens always change, such as a stopwatch.
 */
export async function settle(
  read: (signal: AbortSignal) => Promise<ScreenRead>,
  signal: AbortSignal,
  { ready = () => true, onQuiet }: SettleOptions = {},
): Promise<SettledScreen> {
  const deadline = performance.now() + SETTLE_TIMEOUT_MS;
  let last: { print: string; since: number; firstAskedAt: number } | undefined;
  for (;;) {
    const started = performance.now();
    const { screen, idleMs, answeredAt } = await read(signal);
    const now = performance.now();
    const print = fingerprint(screen);
    const hasMoved = last !== undefined && last.print !== print;
    // A reading is of some moment between its start and its end, so only the time between two is proven.
    if (last?.print !== print) last = { print, since: answeredAt ?? now, firstAskedAt: started };
    const due = last.since + QUIET_MS;
    const isQuiet = idleMs >= QUIET_MS || started >= due;
    const rest =
      idleMs > 0
        ? { screen, since: now - idleMs }
        : { screen, since: last.since, firstAskedAt: last.firstAskedAt };
    // A screen that gives no tree costs up to ten seconds a try.
    if ((isQuiet && ready(screen)) || screen.unreadable || now >= deadline) return rest;

    const readMs = now - started;
    let next = Math.max(now, started + POLL_INTERVAL_MS);
    if (!isQuiet) {
      // A read that is still in progress at the end of the quiet period would only delay that end.
      if (next + readMs * 1.5 > due) next = due;
      if (!hasMoved || next === due) onQuiet?.(rest, due + readMs);
    }
    // A timer may fire a little early.
    while (performance.now() < next) await sleep(next - performance.now(), signal);
  }
}
