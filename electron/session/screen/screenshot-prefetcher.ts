import { abortable } from '#shared/abort';
import { stopped } from '#shared/errors';
import type { Capture } from '../../devices/device';

export interface PendingScreenshot {
  /** When it was asked for, by `performance.now()`. */
  at: number;
  png: Promise<Uint8Array>;
  isDone: boolean;
  cancel: () => void;
}

/** Takes screenshots early, while something else is being waited for. */
export class ScreenshotPrefetcher {
  /** The recent duration of a screenshot, rounded up. */
  costMs = 0;
  private shots: PendingScreenshot[] = [];
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly capture: Capture) {}

  /** Schedules a screenshot, in place of any that was scheduled. With `everyMs`, it repeats. */
  schedule(at: number, signal: AbortSignal, everyMs?: number): void {
    this.cancelScheduled();
    this.timer = setTimeout(() => {
      if (this.shots.every(({ isDone }) => isDone)) this.shots.push(this.take(signal, at));
      if (everyMs) this.schedule(at + everyMs, signal, everyMs);
    }, at - performance.now());
  }

  /** Offers a screenshot that was taken for another purpose, in place of any earlier one. */
  keep(shot: PendingScreenshot): void {
    this.clear();
    this.shots = [shot];
  }

  cancelScheduled(): void {
    clearTimeout(this.timer);
  }

  /** Forgets the screenshots from before a time. Returns whether any is left. */
  dropBefore(time: number): boolean {
    for (const shot of this.shots) if (shot.at < time) shot.cancel();
    this.shots = this.shots.filter(({ at }) => at >= time);
    return this.shots.length > 0;
  }

  /** The first screenshot that was taken ahead and fits. The others are forgotten. */
  claim(fits: (shot: PendingScreenshot) => boolean): PendingScreenshot | undefined {
    const shot = this.shots.find(fits);
    this.shots = this.shots.filter((other) => other !== shot);
    this.clear();
    return shot;
  }

  clear(): void {
    this.cancelScheduled();
    this.dropBefore(Infinity);
  }

  take(signal: AbortSignal, orderedFor = 0): PendingScreenshot {
    const [started, own] = [performance.now(), new AbortController()];
    const cancel = (): void => own.abort(stopped('The screenshot is not needed.'));
    const shot: PendingScreenshot = {
      at: Math.max(started, orderedFor),
      isDone: false,
      cancel,
      png: abortable(this.capture.screenshot(own.signal), signal),
    };
    void shot.png
      .then(() => (this.costMs = Math.max(performance.now() - started, this.costMs * 0.8)), cancel)
      .then(() => (shot.isDone = true));
    return shot;
  }
}
