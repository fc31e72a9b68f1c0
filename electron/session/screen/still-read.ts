import { abortable, sleep } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import type { Screen } from '#shared/screen/model';
import type { Device, ScreenRead } from '../../devices/device';
import { changedShare, pixelDifference } from '../../images/operations';
import type { PendingScreenshot, ScreenshotPrefetcher } from './screenshot-prefetcher';
import { QUIET_MS } from './settle';

const NO_SCREENSHOT = ['SCREENSHOT_FAILED', 'SCREEN_SECURE'];
const [STILL_TIMEOUT_MS, POLL_INTERVAL_MS] = [1500, 100];
/** More than a cursor or the clock changes. */
const MOVING_SHARE = 0.002;

export function unlessNoScreenshot(error: unknown): undefined {
  if (!(error instanceof TapwardenError && NO_SCREENSHOT.includes(error.code))) throw error;
}

/** Whether two screenshots of a screen differ only in what changes by itself, such as the clock and the cursor. */
export async function alike(screen: Screen, ours: Uint8Array, theirs: Uint8Array): Promise<boolean> {
  if (Buffer.compare(ours, theirs) === 0) return true;
  const { gap, areas } = await pixelDifference({ screen, image: ours }, { screen, image: theirs });
  return !gap && areas.length === 0;
}

/**
 * For a device whose tree is slow. It waits until screenshots show no movement, and reads the tree once. If the screenshot
 * after that is still the same, the tree is that of a settled screen, and `png` is that screenshot.
 */
export async function readWhenStill(
  device: Device,
  prefetcher: ScreenshotPrefetcher,
  signal: AbortSignal,
): Promise<ScreenRead & { png?: Uint8Array }> {
  const take = async (): Promise<{ shot: PendingScreenshot; png?: Uint8Array }> => {
    const shot = prefetcher.take(signal);
    return { shot, png: await shot.png.catch(unlessNoScreenshot) };
  };
  let first = await take();
  const deadline = performance.now() + STILL_TIMEOUT_MS;
  while (first.png && performance.now() < deadline) {
    await sleep(POLL_INTERVAL_MS, signal);
    const next = await take();
    if (next.png && (await abortable(changedShare(first.png, next.png), signal)) < MOVING_SHARE) break;
    first = next;
  }
  const reading = await device.read(signal);
  if (!first.png) return reading;
  const due = first.shot.at + QUIET_MS;
  while (performance.now() < due) await sleep(due - performance.now(), signal);
  const { shot, png } = await take();
  if (!png || !(await abortable(alike(reading.screen, first.png, png), signal))) return reading;
  prefetcher.keep(shot);
  return { ...reading, idleMs: performance.now() - first.shot.at, png };
}
