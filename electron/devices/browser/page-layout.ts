import type { CDPSession } from 'playwright-core';
import type { Bounds } from '../../../shared/geometry';

/** What the accessibility tree does not say of a node. */
export interface Box {
  /** From the corner of its frame, as that is now scrolled. */
  bounds: Bounds;
  attributes: Map<string, string>;
  /** It has a click handler, or shows the hand. */
  invitesClicks: boolean;
  clips: boolean;
  scrolls: boolean;
  /** It is placed apart from what holds it, which then need not clip it. */
  floats: boolean;
  /** The frame that it holds. */
  frameId?: string;
}

/** By the ids that the accessibility tree gives for its nodes. Frames of other sites are in other processes. */
export async function readLayout(cdp: CDPSession): Promise<Map<number, Box>> {
  const { documents, strings } = await cdp.send('DOMSnapshot.captureSnapshot', {
    computedStyles: ['overflow-x', 'overflow-y', 'cursor', 'position'],
    includeDOMRects: true,
  });
  const text = (at: number | undefined): string => strings[at ?? -1] ?? '';
  const boxes = new Map<number, Box>();
  for (const {
    nodes,
    layout,
    scrollOffsetX = 0,
    scrollOffsetY = 0,
    contentHeight = 0,
    contentWidth = 0,
  } of documents) {
    const clickable = new Set(nodes.isClickable?.index);
    const { index: holders = [], value: held = [] } = nodes.contentDocumentIndex ?? {};
    const showsHand = new Set(layout.nodeIndex.filter((_, at) => text(layout.styles[at]?.[2]) === 'pointer'));
    for (const [at, node] of layout.nodeIndex.entries()) {
      const [x = 0, y = 0, width = 0, height = 0] = layout.bounds[at] ?? [];
      const name = text(nodes.nodeName?.[node]);
      const isDocument = name === '#document';
      const [left, top] = isDocument ? [0, 0] : [x - scrollOffsetX, y - scrollOffsetY];
      // The page's own overflow is the viewport's, and a text has its parent's styles.
      const overflow = /^(#|HTML$|BODY$)/.test(name) ? [] : (layout.styles[at] ?? []).slice(0, 2).map(text);
      const [whole = [], shown = []] = [layout.scrollRects?.[at], layout.clientRects?.[at]];
      const hasMore = (axis: number): boolean => (whole[axis + 2] ?? 0) > (shown[axis + 2] ?? 0) + 1;
      const pairs = nodes.attributes?.[node] ?? [];
      const frame = documents[held[holders.indexOf(node)] ?? -1];
      boxes.set(nodes.backendNodeId?.[node] ?? 0, {
        bounds: [left, top, left + width, top + height].map(Math.round) as Bounds,
        attributes: new Map(
          pairs.flatMap((key, place) => (place % 2 === 0 ? [[text(key), text(pairs[place + 1])]] : [])),
        ),
        invitesClicks:
          !/^(#|LABEL$)/.test(name) &&
          (clickable.has(node) || (showsHand.has(node) && !showsHand.has(nodes.parentIndex?.[node] ?? -1))),
        clips: overflow.some((value) => value !== 'visible'),
        scrolls: isDocument
          ? contentHeight > height + 1 || contentWidth > width + 1
          : overflow.some((value, axis) => /auto|scroll/.test(value) && hasMore(axis)),
        floats: !name.startsWith('#') && /fixed|absolute/.test(text(layout.styles[at]?.[3])),
        frameId: frame && text(frame.frameId),
      });
    }
  }
  return boxes;
}
