import { sleep } from '#shared/abort';
import type { Key } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import type { Pointers } from './device';

const DRAG_STEPS = 12;

/** A drag for any device with a mouse. Programs start one only after some movement with the button down. */
export async function dragWith(
  pointers: Pointers,
  [from, to]: [Point, Point],
  durationMs: number,
  signal: AbortSignal,
): Promise<void> {
  let point = from;
  try {
    await pointers.send('down', 0, from, signal);
    for (let step = 1; step <= DRAG_STEPS; step++) {
      await sleep(durationMs / DRAG_STEPS, signal);
      const along = (axis: 'x' | 'y'): number =>
        Math.round(from[axis] + ((to[axis] - from[axis]) * step) / DRAG_STEPS);
      await pointers.send('move', 0, (point = { x: along('x'), y: along('y') }), signal);
    }
  } finally {
    await pointers.release(new Map([[0, point]]));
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
