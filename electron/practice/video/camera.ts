import { sleep } from '#shared/abort';
import type { Phone } from '../phone';
import { keyFrame, type Size } from './h264';

const POLL_INTERVAL_MS = 50;

/** Fits the screen into a square, in multiples of 8 as scrcpy does. */
export function fitted({ width, height }: Size, longestSide: number): Size {
  const scale = Math.min(1, longestSide / Math.max(width, height));
  return { width: Math.round((width * scale) / 8) * 8, height: Math.round((height * scale) / 8) * 8 };
}

/** A frame now and whenever the screen changes, until the signal aborts. */
export async function* captureFrames(
  phone: Phone,
  sizeFor: (display: Size) => Size,
  signal: AbortSignal,
): AsyncGenerator<{ frame: Buffer; size: Size; seconds: number }> {
  const { draw } = await import('../ui/draw');
  const started = performance.now();
  let [shown, count] = ['', 0];
  do {
    // Looked at in turns, because another process may change the built-in phone.
    const scene = phone.transact(() => phone.scene());
    const print = JSON.stringify(scene);
    if (print !== shown) {
      const [size, seconds] = [
        sizeFor(scene.display),
        count === 0 ? 0 : (performance.now() - started) / 1000,
      ];
      shown = print;
      yield { frame: keyFrame(draw(scene, size).data(), size, count++), size, seconds };
    }
    await sleep(POLL_INTERVAL_MS, signal).catch(() => undefined);
  } while (!signal.aborted);
}
