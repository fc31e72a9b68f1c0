import type { CDPSession } from 'playwright-core';
import { z } from 'zod';
import { type Point, pointSchema } from '#shared/geometry';

// Runs in the page, on the target. Points are the tab's, and the target may be in a frame.
const FIND_POINT = `function (wanted) {
  if (!this.isConnected) return { isGone: true };
  const CONTROL = 'a[href], button, input, select, textarea, summary, [role=button], [onclick]';
  const target = this.nodeType === Node.ELEMENT_NODE ? this : this.parentElement ?? this.documentElement ?? this.getRootNode().host;
  const frames = [];
  for (let view = target.ownerDocument.defaultView; view.frameElement; view = view.parent) frames.push(view.frameElement);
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

const answerSchema = z.object({
  point: pointSchema.optional(),
  cover: z.string().default(''),
  isGone: z.boolean().optional(),
});

/** A point where a click reaches the node, preferably the requested one. Otherwise the element that covers the node. */
export async function hitTest(
  cdp: CDPSession,
  backendNodeId: number,
  wanted: Point,
): Promise<z.infer<typeof answerSchema>> {
  const { object } = await cdp.send('DOM.resolveNode', { backendNodeId });
  const { result } = await cdp.send('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration: FIND_POINT,
    arguments: [{ value: wanted }],
    returnByValue: true,
  });
  return answerSchema.parse(result.value ?? {});
}
