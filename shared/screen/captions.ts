import { type Bounds, heightOf, overlaps } from '../geometry';
import type { UiNode } from './model';
import { has, isButton, isInteractive } from './node-traits';

export const MAX_ROW_SHARE = 0.25;

/**
 * Finds the text that says what a control is for: the heading next to a field or toggle, else the first plain text of
 * the row around it. It names unlabelled controls, and distinguishes one row's "Delete" from another's.
 */
export function captionFinder(
  nodes: UiNode[],
  texts: string[][],
  screen: Bounds,
): (position: number) => string | undefined {
  const isLabel = (node: UiNode, position: number): boolean =>
    Boolean(texts[position]?.length) && !has(node, 'editable') && !isButton(node);

  // In document order a subtree is a range, so two passes make every later look-up constant time.
  const subtreeEnd = nodes.map((_, position) => position + 1);
  const nextLabel = nodes.map(() => Infinity);
  for (let position = nodes.length - 1; position >= 0; position--) {
    const node = nodes[position] as UiNode;
    nextLabel[position] = isLabel(node, position) ? position : (nextLabel[position + 1] ?? Infinity);
    if (node.parent === null) continue;
    subtreeEnd[node.parent] = Math.max(subtreeEnd[node.parent] ?? 0, subtreeEnd[position] ?? 0);
  }

  const ofFields = new Set(nodes.filter((node) => has(node, 'editable')).map(({ rowLabel }) => rowLabel));

  function heading(
    position: number,
    { bounds: [left, top, right, bottom], rowLabel }: UiNode,
  ): string | undefined {
    const before = nodes[position - 1];
    if (!before || isInteractive(before) || !isLabel(before, position - 1)) return undefined;
    // A form may have its labels under the fields.
    if (rowLabel !== undefined && rowLabel !== position - 1 && ofFields.has(position - 1)) return undefined;
    const above: Bounds = [left, top - (bottom - top), right, top];
    return overlaps(before.bounds, above) ? texts[position - 1]?.[0] : undefined;
  }

  // A row with no text outside the control's own branch passes the question on to the row around it.
  const rowTexts: (string | undefined)[] = [];
  nodes.forEach(({ parent: row }, position) => {
    if (row === null || heightOf(nodes[row]?.bounds ?? screen) > heightOf(screen) * MAX_ROW_SHARE) {
      rowTexts.push(undefined);
      return;
    }
    const first = nextLabel[row] ?? Infinity;
    const found = first < position ? first : (nextLabel[subtreeEnd[position] ?? 0] ?? Infinity);
    rowTexts.push(found < (subtreeEnd[row] ?? 0) ? texts[found]?.[0] : rowTexts[row]);
  });

  function beside(position: number, { bounds: [, top, , bottom] }: UiNode): string | undefined {
    const line: Bounds = [screen[0], top, screen[2], bottom];
    const neighbour = [position - 1, subtreeEnd[position] ?? 0].find((other) => {
      const node = nodes[other];
      return node && !isInteractive(node) && isLabel(node, other) && overlaps(node.bounds, line);
    });
    return neighbour === undefined ? undefined : texts[neighbour]?.[0];
  }

  return (position) => {
    const node = nodes[position] as UiNode;
    // A page's nodes leave out its rows, so the browser device has looked for the text.
    const rowText = node.ref === undefined ? rowTexts[position] : texts[node.rowLabel ?? -1]?.[0];
    if (has(node, 'editable')) return heading(position, node) ?? beside(position, node) ?? rowText;
    const inRow = rowText ?? beside(position, node);
    return inRow ?? (has(node, 'checkable') ? heading(position, node) : undefined);
  };
}
