import { sleep } from '#shared/abort';
import type { Key } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import type { Pointers } from './device';

const DRAG_STEPS = 12;

/** The pixel that is a share of the way from one point to another. */
export const pointAlong = (from: Point, to: Point, share: number): Point => ({
  x: Math.round(from.x + (to.x - from.x) * share),
  y: Math.round(from.y + (to.y - from.y) * share),
});

/** What the devices with a mouse have in common. */
export abstract class MouseInput {
  protected abstract readonly button: Pointers;

  pointers(): Promise<Pointers> {
    return Promise.resolve(this.button);
  }

  /** Programs start a drag only after some movement with the button down. */
  async drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    let point = from;
    try {
      await this.button.send('down', 0, from, signal);
      for (let step = 1; step <= DRAG_STEPS; step++) {
        await sleep(durationMs / DRAG_STEPS, signal);
        point = pointAlong(from, to, step / DRAG_STEPS);
        await this.button.send('move', 0, point, signal);
      }
    } finally {
      await this.button.release(new Map([[0, point]]));
    }
  }
}

/** What a keyboard with these names calls a key. Letters, digits and F keys need no entry. */
export function keyIn(names: Partial<Record<string, string>>, key: Key): string {
  const name = typeof key === 'string' ? key : '';
  const own = names[name] ?? (/^[A-Z\d]$/.test(name) ? name.toLowerCase() : /^F\d+$/.exec(name)?.[0]);
  if (own !== undefined) return own;
  throw newError.NOT_SUPPORTED(
    `This keyboard has no key ${name.toLowerCase() || key}.`,
    'Use a key of a computer, such as enter, tab, escape or ctrl+a.',
  );
}
