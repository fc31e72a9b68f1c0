import { areaOf, type Bounds, intersect } from '#shared/geometry';
import { FRAGMENT_CLASS, plainNode, type UiNode } from '#shared/screen/model';
import { oneLine } from '#shared/text';
import type { Box } from './page-layout';
import { TextRuns } from './text-runs';

/** Where a frame is on the screen. */
export interface FramePlace {
  corner: Bounds;
  shown: Bounds;
}

export const ORIGIN: Bounds = [0, 0, 0, 0];

export const onScreen = (inFrame: Bounds, { corner }: FramePlace): Bounds =>
  inFrame.map((side, which) => side + corner[which % 2 === 0 ? 0 : 1]) as Bounds;

/** Finds the part of a box that is on the screen, through all the frames around it. */
export function shownPartFinder(boxes: Map<number, Box>, screen: Bounds): (box: Box) => Bounds | undefined {
  const holders = new Map([...boxes.values()].flatMap((box) => (box.frameId ? [[box.frameId, box]] : [])));
  const placeOf = ({ ownFrameId }: Box): FramePlace | undefined => {
    const holder = holders.get(ownFrameId);
    if (!holder) return { corner: ORIGIN, shown: screen };
    const [outer, shown] = [placeOf(holder), shownPart(holder)];
    return outer && shown && { corner: onScreen(holder.content, outer), shown };
  };
  const shownPart = (box: Box): Bounds | undefined => {
    const place = placeOf(box);
    const bounds = place && box.shown && intersect(onScreen(box.shown, place), place.shown);
    return bounds && areaOf(bounds) > 0 ? bounds : undefined;
  };
  return shownPart;
}

/** Adds drawn text that the accessibility tree leaves out: under `aria-hidden` or `inert`, or behind a modal dialog. */
export function addOmittedText(
  nodes: UiNode[],
  boxes: Map<number, Box>,
  { app, screen, inTree }: { app: string; screen: Bounds; inTree: Set<number | undefined> },
): void {
  const controls = new Set(
    nodes.filter(({ flags }) => flags.includes('clickable')).map(({ ref }) => boxes.get(ref ?? -1)),
  );
  const isInControl = (box: Box | undefined): boolean =>
    box !== undefined && (controls.has(box) || isInControl(box.parent));
  const shownPart = shownPartFinder(boxes, screen);

  const runs = new TextRuns();
  for (const [ref, box] of boxes) {
    const { text, block } = box;
    if (text === undefined) continue;
    const bounds = inTree.has(ref) ? undefined : shownPart(box);
    if (!bounds) runs.end();
    else if (!/[\p{L}\p{N}]/u.test(text)) runs.add(block, { text });
    // In a control it is usually the name of an icon.
    else {
      const className = isInControl(box) ? FRAGMENT_CLASS : 'StaticText';
      runs.add(block, { text, position: nodes.length });
      nodes.push(
        plainNode({ parent: nodes.length > 0 ? 0 : null, className, app, text: oneLine(text), bounds, ref }),
      );
    }
  }
  runs.join(nodes);
}
