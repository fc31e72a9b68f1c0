import { z } from 'zod';
import { count, quoted } from '../text';
import { define, duration, key, pixel } from './definition';

const MAX_PARTS = 100;
export const MAX_COMPOSITE_MS = 60_000;
export const MAX_POINTERS = 10;
const MAX_IMAGES = 10;
export const MOVE_MS = 300;

const pointer = z
  .int()
  .min(0)
  .max(MAX_POINTERS - 1)
  .optional()
  .describe('which finger; default: 0');
const place = { x: pixel, y: pixel };
const part = <Name extends string, Shape extends z.ZodRawShape>(
  name: Name,
  shape: Shape,
): z.ZodObject<{ action: z.ZodLiteral<Name> } & Shape, z.core.$strict> =>
  z.strictObject({ action: z.literal(name), ...shape });

const partSchema = z.discriminatedUnion('action', [
  part('tap', place),
  part('down', { pointer, ...place }),
  part('move', { pointer, ...place, duration_ms: duration.optional().describe(`${MOVE_MS} unless given`) }),
  part('up', { pointer }),
  part('type', { text: z.string().min(1).max(1000) }),
  part('press', { key }),
  part('wait', { duration_ms: duration }),
  part('screenshot', {}),
]);
export type Part = z.infer<typeof partSchema>;
export type PointerStep = Extract<Part, { action: 'move' }>;

/** The parts in the order of time. Moves of different pointers that follow each other happen together. */
export function beatsOf(parts: Part[]): (Exclude<Part, PointerStep> | PointerStep[])[] {
  const beats: ReturnType<typeof beatsOf> = [];
  for (const next of parts) {
    const last = beats.at(-1);
    if (next.action !== 'move') beats.push(next);
    else if (Array.isArray(last) && last.every(({ pointer: other = 0 }) => other !== (next.pointer ?? 0)))
      last.push(next);
    else beats.push([next]);
  }
  return beats;
}

export const lengthOf = (moves: PointerStep[]): number =>
  Math.max(...moves.map(({ duration_ms = MOVE_MS }) => duration_ms));

/** How many pointers are down at once at most, or why the parts cannot be played. */
export function pointersIn(parts: Part[]): number | string {
  const down = new Set<number>();
  let most = 0;
  for (const [position, next] of parts.entries()) {
    if (next.action === 'tap' && down.size > 0) return `step ${position + 1} taps while a pointer is down`;
    if (next.action !== 'down' && next.action !== 'move' && next.action !== 'up') continue;
    const { pointer: id = 0 } = next;
    if (down.has(id) === (next.action === 'down'))
      return `at step ${position + 1} pointer ${id} is ${down.has(id) ? 'already' : 'not'} down`;
    if (next.action === 'down') most = Math.max(most, down.add(id).size);
    if (next.action === 'up') down.delete(id);
  }
  return down.size > 0 ? `pointer ${[...down].join(' and ')} must come up before the end` : most;
}

function diagnosticIn(parts: Part[]): string | undefined {
  const pointers = pointersIn(parts);
  if (typeof pointers === 'string') return pointers;
  if (parts.filter(({ action }) => action === 'screenshot').length > MAX_IMAGES)
    return `may contain at most ${MAX_IMAGES} screenshots`;
  const ms = beatsOf(parts).reduce(
    (sum, beat) =>
      sum + (Array.isArray(beat) ? lengthOf(beat) : beat.action === 'wait' ? beat.duration_ms : 0),
    0,
  );
  return ms > MAX_COMPOSITE_MS
    ? `would take ${ms / 1000} s, and may take ${MAX_COMPOSITE_MS / 1000}`
    : undefined;
}

function formatPart(each: Part): string {
  const who = 'pointer' in each && each.pointer ? `pointer ${each.pointer} ` : '';
  switch (each.action) {
    case 'tap':
      return `tap ${each.x},${each.y}`;
    case 'down':
      return `${who}down at ${each.x},${each.y}`;
    case 'move':
      return `${who}to ${each.x},${each.y}`;
    case 'up':
      return `${who}up`;
    case 'type':
      // Whole, because this is what the person approves.
      return `type ${JSON.stringify(each.text)}`;
    case 'press':
      return `press ${quoted(String(each.key))}`;
    case 'wait':
      return `wait ${each.duration_ms} ms`;
    case 'screenshot':
      return 'screenshot';
  }
}

export const composite = define({
  description:
    'Do several steps in one, with real timing: tap, down, move, up, type, press, wait, screenshot. Moves of different pointers in a row run together, as in a pinch',
  args: z.object({
    steps: z
      .array(partSchema)
      .min(1)
      .max(MAX_PARTS)
      .superRefine((parts, context) => {
        const message = diagnosticIn(parts);
        if (message) context.addIssue({ code: 'custom', message });
      })
      .describe('a list such as [{"action": "tap", "x": 90, "y": 400}, {"action": "screenshot"}]'),
  }),
  targetKind: 'window',
  risk: { always: 'What its later steps will touch is not known beforehand', rule: 'composites' },
  notOffered: true,
  positional: [['steps']],
  format: ({ steps }) => `Do ${count(steps.length, 'step')}: ${steps.map(formatPart).join('; ')}`,
});
