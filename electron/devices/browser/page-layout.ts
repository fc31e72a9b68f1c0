import type { CDPSession } from 'playwright-core';
import { type Bounds, heightOf, intersect, widthOf } from '#shared/geometry';
import { COLLECTION_TAGS } from './false-controls';
import type { DomNode } from './markup';

/** What the accessibility tree does not say of a node. */
export interface Box extends DomNode {
  id: number;
  /** From the corner of its frame, as that is now scrolled. */
  bounds: Bounds;
  /** The part inside its border. */
  content: Bounds;
  /** The part that nothing clips. Missing if a person cannot see the node. */
  shown?: Bounds;
  /** Set on a text node. */
  text?: string;
  /** It has a click handler or a cursor for pointing or dragging. */
  invitesClicks: boolean;
  scrolls: boolean;
  /** The id of the block whose lines contain it, or its own. */
  block: number;
  parent?: Box;
  /** Its place in the document. */
  order: number;
  /** The frame that it contains. */
  frameId?: string;
  /** The frame that it is in. */
  ownFrameId: string;
}

const STYLES = [
  'overflow-x',
  'overflow-y',
  'cursor',
  'position',
  'display',
  'opacity',
  'visibility',
  'clip',
  'clip-path',
  'transform',
] as const;
type Style = Partial<Record<(typeof STYLES)[number], string>>;

/** What a node passes on to those inside it. */
interface Inherited {
  clip: Bounds;
  /** An absolutely placed node is clipped only as the nearest placed ancestor clips. */
  placedClip: Bounds;
  isHidden: boolean;
  showsHand: boolean;
  block: number;
  box?: Box;
  label?: Box;
}

export const HAND_CURSORS = /^(pointer|move|grab)$/;
const EVERYWHERE: Bounds = [-1e9, -1e9, 1e9, 1e9];
const OUTERMOST: Inherited = {
  clip: EVERYWHERE,
  placedClip: EVERYWHERE,
  isHidden: false,
  showsHand: false,
  block: 0,
};

const hides = ({ opacity = '1', clip = '', position = '', 'clip-path': path = '' }: Style): boolean =>
  Number(opacity) === 0 ||
  (/absolute|fixed/.test(position) && /^rect\((?:[01]px,? ?){4}\)$/.test(clip)) ||
  /^(inset\((50|100)%\)|circle\(0(px|%)?[ )])/.test(path);

/** Text for screen readers is left in a box of one pixel. */
const ifVisible = (bounds: Bounds): Bounds | undefined =>
  widthOf(bounds) > 1 && heightOf(bounds) > 1 ? bounds : undefined;

/** By the ids that the accessibility tree gives for its nodes. Frames of other sites are in other processes. */
export async function readLayout(cdp: CDPSession): Promise<Map<number, Box>> {
  const { documents, strings } = await cdp.send('DOMSnapshot.captureSnapshot', {
    computedStyles: [...STYLES],
    includeDOMRects: true,
  });
  const text = (at: number | undefined): string => strings[at ?? -1] ?? '';
  const boxes = new Map<number, Box>();
  for (const {
    nodes,
    layout,
    frameId,
    scrollOffsetX = 0,
    scrollOffsetY = 0,
    contentHeight = 0,
    contentWidth = 0,
  } of documents) {
    const clickable = new Set(nodes.isClickable?.index);
    const [held, values] = [byNode(nodes.contentDocumentIndex), byNode(nodes.inputValue)];
    const laidOut = new Map(layout.nodeIndex.map((node, at) => [node, at]));
    const passed: Inherited[] = [];
    const [labels, toggles] = [new Map<string | undefined, Box>(), [] as { box: Box; label?: Box }[]];
    for (const [node, id] of (nodes.backendNodeId ?? []).entries()) {
      const outer = (passed[node] = passed[nodes.parentIndex?.[node] ?? -1] ?? OUTERMOST);
      const at = laidOut.get(node);
      if (at === undefined) continue;
      const [x = 0, y = 0, width = 0, height = 0] = layout.bounds[at] ?? [];
      const name = text(nodes.nodeName?.[node]);
      const isDocument = name === '#document';
      const [left, top] = isDocument ? [0, 0] : [x - scrollOffsetX, y - scrollOffsetY];
      const bounds = [left, top, left + width, top + height].map(Math.round) as Bounds;
      const given: Style = Object.fromEntries(
        STYLES.map((key, place) => [key, text(layout.styles[at]?.[place])]),
      );
      // A text has its parent's styles.
      const style: Style = name.startsWith('#') ? { display: 'inline' } : given;
      const { position = 'static', transform = 'none', display } = style;
      // The page's own overflow is the viewport's.
      const overflow =
        /^(#|HTML$|BODY$)/.test(name) || display === 'inline'
          ? []
          : [style['overflow-x'], style['overflow-y']];
      const clip =
        position === 'fixed' ? EVERYWHERE : position === 'absolute' ? outer.placedClip : outer.clip;
      const [whole = [], inner = []] = [layout.scrollRects?.[at], layout.clientRects?.[at]];
      const hasMore = (axis: number): boolean => (whole[axis + 2] ?? 0) > (inner[axis + 2] ?? 0) + 1;
      const pairs = nodes.attributes?.[node] ?? [];
      const attributes = new Map(
        pairs.flatMap((key, place) => (place % 2 === 0 ? [[text(key), text(pairs[place + 1])]] : [])),
      );
      // A page draws its own check box, and lays the real one over it with no opacity.
      const isToggle = name === 'INPUT' && /^(checkbox|radio)$/i.test(attributes.get('type') ?? '');
      const isHidden = outer.isHidden || hides(isToggle ? { ...style, opacity: '1' } : style);
      const showsHand = HAND_CURSORS.test(given.cursor ?? '') && !COLLECTION_TAGS.test(name);
      // A link with no address is a control if it was given a place in the order of the focus.
      const isMarked = attributes.get('draggable') === 'true' || (name === 'A' && attributes.has('tabindex'));
      const frame = documents[held.get(node) ?? -1];
      const [borderLeft = 0, borderTop = 0, innerWidth = width, innerHeight = height] = inner;
      const [innerLeft, innerTop] = [bounds[0] + borderLeft, bounds[1] + borderTop];
      const box: Box = {
        id,
        tag: name.toUpperCase(),
        children: [],
        bounds,
        content: [innerLeft, innerTop, innerLeft + innerWidth, innerTop + innerHeight],
        shown: isHidden || given.visibility === 'hidden' ? undefined : ifVisible(intersect(bounds, clip)),
        attributes,
        value: values.has(node) ? text(values.get(node)) : undefined,
        text: name === '#text' ? text(layout.text[at]) : undefined,
        invitesClicks:
          !/^(#|LABEL$)/.test(name) && (clickable.has(node) || isMarked || (showsHand && !outer.showsHand)),
        scrolls: isDocument
          ? contentHeight > height + 1 || contentWidth > width + 1
          : overflow.some((value = '', axis) => /auto|scroll/.test(value) && hasMore(axis)),
        block: display === 'inline' ? outer.block : id,
        parent: outer.box,
        order: node,
        ownFrameId: text(frameId),
        frameId: frame && text(frame.frameId),
      };
      boxes.set(id, box);
      outer.box?.children.push(box);
      if (name === 'LABEL' && attributes.has('for') && box.shown) labels.set(attributes.get('for'), box);
      if (isToggle) toggles.push({ box, label: outer.label });
      const own = EVERYWHERE.map((side, which) =>
        (overflow[which % 2] ?? 'visible') === 'visible' ? side : bounds[which],
      ) as Bounds;
      const innerClip = intersect(clip, own);
      passed[node] = {
        clip: innerClip,
        placedClip: position === 'static' && transform === 'none' ? outer.placedClip : innerClip,
        isHidden,
        showsHand,
        block: box.block,
        box,
        label: name === 'LABEL' ? box : outer.label,
      };
    }
    // Or it hides the real control, and its label takes the clicks.
    for (const { box, label } of toggles) {
      if (!box.shown || box.bounds[2] < 0) box.shown = (labels.get(box.attributes.get('id')) ?? label)?.shown;
    }
  }
  return boxes;
}

const byNode = (rare?: { index: number[]; value: number[] }): Map<number, number | undefined> =>
  new Map(rare?.index.map((node, at) => [node, rare.value[at]]));
