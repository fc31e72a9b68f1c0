import { type Bounds, heightOf, widthOf } from '#shared/geometry';
import { FRAGMENT_CLASS, plainNode, type UiNode } from '#shared/screen/model';
import { selfAndAncestors } from './markup';
import { shownPartFinder } from './omitted-text';
import type { Box } from './page-layout';

/** A larger one is a backdrop, or the page behind a dialog. */
const MAX_ICON_SIZE = 100;

/** Pages often hide an icon from screen readers, although it takes the clicks. Each is put at its place in the document. */
export function addOmittedIcons(
  nodes: UiNode[],
  boxes: Map<number, Box>,
  { app, screen }: { app: string; screen: Bounds },
): void {
  const shownPart = shownPartFinder(boxes, screen);
  const boxOf = ({ ref = -1 }: UiNode): Box | undefined => boxes.get(ref);
  for (const box of boxes.values()) {
    const bounds = box.invitesClicks && box.attributes.get('aria-hidden') === 'true' && shownPart(box);
    if (!bounds || Math.max(widthOf(box.bounds), heightOf(box.bounds)) > MAX_ICON_SIZE) continue;
    const around = new Set<unknown>(selfAndAncestors(box));
    const parent = nodes.findLastIndex((node) => node.className !== 'StaticText' && around.has(boxOf(node)));
    if (parent < 0 || nodes[parent]?.ref === box.id || /^(Button|Link)$/.test(nodes[parent]?.className ?? ''))
      continue;
    const isEarlier = (node: UiNode): boolean =>
      boxOf(node)?.ownFrameId === box.ownFrameId &&
      node.className !== FRAGMENT_CLASS &&
      (boxOf(node)?.order ?? 0) < box.order;
    const position = Math.max(parent, nodes.findLastIndex(isEarlier)) + 1;
    for (const node of nodes) if (node.parent !== null && node.parent >= position) node.parent++;
    const icon = { className: 'Generic', role: 'text', id: box.attributes.get('id') ?? '' } as const;
    nodes.splice(position, 0, plainNode({ ...icon, app, parent, bounds, ref: box.id, flags: ['clickable'] }));
  }
}
