import { z } from 'zod';
import { newError } from '#shared/errors';
import { type Point, pointSchema } from '#shared/geometry';
import { poll } from '#shared/poll';
import { quoted } from '#shared/text';
import type { NodeAddress } from './frames';
import { covered } from './native-popups';

/** A dialog's backdrop may still be fading out, which no tree shows. */
const UNCOVER_TIMEOUT_MS = 1500;

// Runs in the page, on the target. Points are the tab's, or with `isLocal` those of the target's own frame.
export const FIND_POINT = `function ({ isLocal, ...wanted }) {
  if (!this.isConnected) return { isGone: true };
  const CONTROL = 'a[href], button, input, select, textarea, summary, [role=button], [onclick]';
  const target = this.nodeType === Node.ELEMENT_NODE ? this : this.parentElement ?? this.documentElement ?? this.getRootNode().host;
  const frames = [];
  for (let view = target.ownerDocument.defaultView; !isLocal && view.frameElement; view = view.parent) frames.push(view.frameElement);
  const cornerOf = (holders) => holders.reduce((sum, frame) => {
    const { left, top } = frame.getBoundingClientRect();
    return { x: sum.x + left + frame.clientLeft, y: sum.y + top + frame.clientTop };
  }, { x: 0, y: 0 });
  const hitIn = (element, holders, { x, y }) => {
    const corner = cornerOf(holders);
    return element.getRootNode().elementFromPoint(x - corner.x, y - corner.y);
  };
  const controlOf = (element) => element.closest(CONTROL) ?? element.closest('label')?.control;
  const takesClicks = getComputedStyle(target).pointerEvents !== 'none';
  const reaches = (point, isWanted) => {
    const hit = hitIn(target, frames, point);
    if (!hit || frames.some((frame, at) => hitIn(frame, frames.slice(at + 1), point) !== frame)) return false;
    const control = controlOf(target);
    if (control && controlOf(hit) === control) return true;
    if (target.contains(hit)) return isWanted || !controlOf(hit);
    if (hit.contains(target)) return !takesClicks;
    // A card's link or a field may lie over the plain text that names it.
    return isWanted && !control && hit.matches('a, input') && hit.offsetParent !== target.ownerDocument.body && !!hit.offsetParent?.contains(target);
  };
  if (reaches(wanted, true)) return { point: wanted };
  const corner = cornerOf(frames);
  const shares = [0.5, 0.15, 0.85];
  const point = [...target.getClientRects()].slice(0, 10)
    .flatMap(({ left, top, width, height }) => shares.flatMap((across) => shares.map((down) =>
      ({ x: Math.round(corner.x + left + width * across), y: Math.round(corner.y + top + height * down) }))))
    .find((each) => reaches(each, false));
  const cover = hitIn(target, frames, wanted);
  return { point, cover: cover ? cover.localName + (cover.classList[0] ? '.' + cover.classList[0] : '') : '' };
}`;

const hitSchema = z.object({
  point: pointSchema.nullish(),
  cover: z.string().default(''),
  isGone: z.boolean().optional(),
});

/** Calls a function of the page with a node as `this`. */
export async function callOn(
  { cdp, id: backendNodeId }: NodeAddress,
  functionDeclaration: string,
  value: unknown,
): Promise<unknown> {
  const { object } = await cdp.send('DOM.resolveNode', { backendNodeId });
  const { result } = await cdp.send('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration,
    arguments: [{ value }],
    returnByValue: true,
  });
  return result.value ?? {};
}

const COVER_OF_FRAME = `function ({ x, y }) {
  const hit = this.getRootNode().elementFromPoint(x, y);
  return hit === this ? {} : { cover: hit ? hit.localName + (hit.classList[0] ? '.' + hit.classList[0] : '') : 'the edge of the page' };
}`;

/** Runs FIND_POINT in the node's frame. A frame of another origin cannot see what covers it, so each page around it is asked. */
export async function findPoint<Address extends { corner: Point; holder?: Address }>(
  node: Address,
  wanted: Point,
  call: (on: Address, declaration: string, value: unknown) => Promise<unknown>,
): Promise<unknown> {
  const within = ({ corner }: Address, { x, y }: Point): Point => ({ x: x - corner.x, y: y - corner.y });
  const hit = hitSchema.parse(await call(node, FIND_POINT, { ...within(node, wanted), isLocal: true }));
  if (!hit.point) return hit;
  const point = { x: hit.point.x + node.corner.x, y: hit.point.y + node.corner.y };
  for (let { holder } = node; holder; holder = holder.holder) {
    const { cover } = hitSchema.parse(await call(holder, COVER_OF_FRAME, within(holder, point)));
    if (cover !== '') return { cover };
  }
  return { point };
}

/** A point where a click reaches a node. `attempt` runs FIND_POINT, and gives nothing while a dialog is open. */
export async function reachablePoint(attempt: () => Promise<unknown>, signal: AbortSignal): Promise<Point> {
  const { value: hit, log } = await poll(async () => hitSchema.nullish().parse(await attempt()), {
    until: (found) => !found || Boolean(found.point) || found.isGone === true,
    describe: (found) => quoted(found?.cover ?? ''),
    timeoutMs: UNCOVER_TIMEOUT_MS,
    intervalMs: 100,
    signal,
  });
  if (!hit) throw covered();
  if (hit.point) return hit.point;
  if (hit.isGone) throw newError.TARGET_STALE('The target has left the page.', 'Look at the page again.');
  const message = `The target is covered by ${quoted(hit.cover)}, so nothing was clicked.`;
  throw newError.TARGET_COVERED(message, `Close what covers it first. Attempts: ${log}.`);
}
