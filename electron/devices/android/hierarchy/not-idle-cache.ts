import { sleep } from '#shared/abort';
import { poll } from '#shared/poll';
import type { Shell } from '../adb/shell';
import { Screenshots } from '../features/screenshots';
import { focusedWindow } from './window-manager';

/** A dump succeeds only after the screen has been quiet for this long. */
export const IDLE_WAIT_MS = 1000;
// A page may have changed within the window, to one that moves without keeping uiautomator waiting.
const TRY_AGAIN_AFTER_MS = 60_000;
const POLL_INTERVAL_MS = 250;

/** A window that uiautomator gave up on. Each further try would cost ten seconds, so its pixels are watched instead. */
export class NotIdleCache {
  private known?: { window?: string; since: number };

  private readonly screenshots: Screenshots;

  constructor(private readonly shell: Shell) {
    this.screenshots = new Screenshots(shell);
  }

  async note(signal: AbortSignal): Promise<void> {
    this.known = { window: await focusedWindow(this.shell, signal), since: performance.now() };
  }

  async stillMoves(signal: AbortSignal): Promise<boolean> {
    const { known } = this;
    if (!known) return false;
    const applies =
      performance.now() - known.since < TRY_AGAIN_AFTER_MS &&
      (await focusedWindow(this.shell, signal)) === known.window;
    // Without a screenshot, only a dump can show a change.
    if (applies && (await this.moves(signal).catch(() => false))) return true;
    this.known = undefined;
    return false;
  }

  private async moves(signal: AbortSignal): Promise<boolean> {
    const first = await this.screenshots.take(signal);
    const next = (): Promise<Buffer> =>
      sleep(POLL_INTERVAL_MS, signal).then(() => this.screenshots.take(signal));
    return !(await poll(next, { until: (png) => !first.equals(png), timeoutMs: IDLE_WAIT_MS })).timedOut;
  }
}
