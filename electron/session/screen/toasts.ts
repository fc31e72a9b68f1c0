import type { Bounds } from '#shared/geometry';
import { buildElements } from '#shared/screen/elements';
import { plainNode, type Screen, screenBounds, TOAST_CLASS, type UiNode } from '#shared/screen/model';
import type { Toast } from '../../devices/device';

export const isToast = ({ className }: UiNode): boolean => className === TOAST_CLASS;

/** The screen with a node for each toast whose text is known, in place of any earlier ones. */
export function addToasts(screen: Screen, toasts: Toast[]): Screen {
  const usualPlace: Bounds = [0, Math.round(screen.height * 0.7), screen.width, screen.height];
  const added = toasts.flatMap(({ text, app = screen.app, bounds = usualPlace }): UiNode[] =>
    text === undefined ? [] : [plainNode({ className: TOAST_CLASS, app, text, bounds })],
  );
  const nodes = [...screen.nodes.filter((node) => !isToast(node) || node.parent !== null), ...added];
  const unreadToast = added.length < toasts.length || undefined;
  return { ...screen, nodes, elements: buildElements(nodes, screenBounds(screen)), unreadToast };
}
