import { z } from 'zod';
import { type Bounds, boundsSchema, overlaps, widthOf } from '../geometry';
import { frameFilesSchema } from '../runs/events';
import { isSystemClock, statusBarOf } from '../screen/android';
import { type ElementChange, elementChanges } from '../screen/difference';
import type { Element, Screen } from '../screen/model';
import { isContainer } from '../screen/node-traits';
import { bytesSchema } from '../streams';

export const framePairSchema = z.tuple([frameFilesSchema, frameFilesSchema]);
export type FramePair = z.infer<typeof framePairSchema>;

/** Why two screens could not be compared, or only by their elements. */
const gapSchema = z.enum(['no screen', 'no picture', 'other size']);
export type Gap = z.infer<typeof gapSchema>;

/** Pixels are compared only where the trees agree, because other elements look different too. */
export const screenVerdictSchema = z.object({
  differs: z.enum(['tree', 'pixels']).optional(),
  gap: gapSchema.optional(),
});
export type ScreenVerdict = z.infer<typeof screenVerdictSchema>;

export const pixelDifferenceSchema = z.object({
  /** From 0 to 1. */
  share: z.number(),
  areas: z.array(boundsSchema),
  /** The first screen, faded, with what differs in red. */
  image: bytesSchema.optional(),
  gap: gapSchema.optional(),
});
export type PixelDifference = z.infer<typeof pixelDifferenceSchema>;

// Shares of the screen's shorter side.
const SCROLL_BAR = 0.015;
const CURSOR_WITH_HANDLE = 0.08;

export const sameSize = (a: Screen, b: Screen): boolean => a.width === b.width && a.height === b.height;

/** How the elements of two runs' screens differ. That a larger screen shows more of a list is no difference. */
export function treeDifferences(a: Screen, b: Screen): ElementChange[] {
  if (a.unreadable ?? b.unreadable) return [];
  const changes = elementChanges(a, b);
  if (sameSize(a, b)) return changes;
  const tailA = listTails(
    a,
    new Set(changes.flatMap((change) => ('before' in change ? [change.before] : []))),
  );
  const tailB = listTails(b, new Set(changes.flatMap((change) => ('after' in change ? [change.after] : []))));
  return changes.filter((change) => {
    if (change.kind === 'added') return !tailB.has(change.after) && change.after.role !== 'list';
    if (change.kind === 'removed') return !tailA.has(change.before) && change.before.role !== 'list';
    const { before, after } = change;
    const isCutShort = before.label.startsWith(after.label) !== after.label.startsWith(before.label);
    return !(isCutShort && tailA.has(before));
  });
}

/** The elements of each list that come after the last one that both screens show. */
function listTails({ nodes, elements }: Screen, differing: Set<Element>): Set<Element> {
  const lists: (number | undefined)[] = [];
  for (const { parent } of nodes) {
    const above = nodes[parent ?? -1];
    lists.push(parent !== null && above && isContainer(above) ? parent : lists[parent ?? -1]);
  }
  const tails = new Map<number, Element[]>();
  for (const element of elements) {
    const list = lists[element.node];
    if (list === undefined) continue;
    if (differing.has(element)) tails.get(list)?.push(element);
    else tails.set(list, []);
  }
  return new Set([...tails.values()].flat());
}

/** What changes by itself: the status bar, scroll bars as they fade, and a keyboard's suggestions. */
export function movingAreas(a: Screen, b: Screen): Bounds[] {
  const strip = Math.ceil(Math.min(a.width, a.height) * SCROLL_BAR);
  const bothType = a.keyboard.length > 0 && b.keyboard.length > 0;
  return [a, b].flatMap((screen) => [
    statusBarOf(screen),
    ...screen.nodes.filter(isSystemClock).map(({ bounds }) => bounds),
    ...screen.elements
      .filter(({ scrollable }) => scrollable)
      .map(({ bounds: [, top, right, bottom] }): Bounds => [right - strip, top, right, bottom]),
    ...(bothType ? screen.keyboard : []),
  ]);
}

/** Whether an area that differs is no more than the cursor of the focused field, with the handle below it. */
export function isCursor(area: Bounds, { elements, width, height }: Screen): boolean {
  const size = Math.min(width, height) * CURSOR_WITH_HANDLE;
  const reach: Bounds = [area[0], area[1] - size / 2, area[2], area[3]];
  return (
    widthOf(area) <= size &&
    elements.some(
      ({ role, state, bounds }) => role === 'field' && state.includes('focused') && overlaps(bounds, reach),
    )
  );
}
