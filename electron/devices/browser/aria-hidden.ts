import { areaOf, type Bounds, intersect } from '../../../shared/geometry';
import { FRAGMENT_CLASS, plainNode, type UiNode } from '../../../shared/screen/model';
import { oneLine } from '../../../shared/words';
import type { Box } from './page-layout';

/** Adds the text that is drawn but hidden from screen readers, which the accessibility tree leaves out. */
export function addAriaHidden(
  nodes: UiNode[],
  boxes: Map<number, Box>,
  { app, screen }: { app: string; screen: Bounds },
): void {
  const controls = new Set(
    nodes.filter(({ flags }) => flags.includes('clickable')).map(({ ref }) => boxes.get(ref ?? -1)),
  );
  const isInControl = (box: Box | undefined): boolean =>
    box !== undefined && (controls.has(box) || isInControl(box.parent));
  for (const [ref, box] of boxes) {
    const bounds = box.shown && intersect(box.shown, screen);
    if (!bounds || areaOf(bounds) === 0 || !/[\p{L}\p{N}]/u.test(box.ariaHiddenText ?? '')) continue;
    // In a control it is usually the name of an icon.
    const className = isInControl(box) ? FRAGMENT_CLASS : 'StaticText';
    const text = oneLine(box.ariaHiddenText ?? '');
    nodes.push(plainNode({ parent: nodes.length > 0 ? 0 : null, className, app, text, bounds, ref }));
  }
}
