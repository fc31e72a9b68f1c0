import { z } from 'zod';
import { type NodeFlag, nodeFlags, type UiNode } from '#shared/screen/model';
import { MAX_DEPTH, isFieldClass } from '../hierarchy/dump-parser';
import { PortalError, unwrap } from './envelope';

const stateSchema = z.object({ a11y_tree: z.unknown() });

const text = z.string().nullish();
const flag = z.boolean().optional();

/** One level at a time, so that the depth of a tree is ours to limit. */
const nodeSchema = z.object({
  className: text,
  resourceId: text,
  packageName: text,
  text,
  contentDescription: text,
  hint: text,
  boundsInScreen: z.object({ left: z.number(), top: z.number(), right: z.number(), bottom: z.number() }),
  isClickable: flag,
  isLongClickable: flag,
  isCheckable: flag,
  isChecked: flag,
  isScrollable: flag,
  isEditable: flag,
  isEnabled: flag,
  isFocusable: flag,
  isFocused: flag,
  isSelected: flag,
  isPassword: flag,
  isVisibleToUser: flag,
  isShowingHintText: flag,
  drawingOrder: z.number().optional(),
  children: z.array(z.unknown()).default([]),
});

/** The Portal's full state as the nodes that uiautomator would give: only those that the user can see. */
export function nodesIn(reply: string): UiNode[] {
  const { a11y_tree: root } = unwrap(reply, stateSchema);
  const nodes: UiNode[] = [];
  const waiting = [{ value: root, parent: null as number | null, depth: 1 }];
  for (let next; (next = waiting.pop());) {
    const { value, parent, depth } = next;
    if (depth > MAX_DEPTH) throw new PortalError(`Its tree is nested more than ${MAX_DEPTH} deep`);
    const node = nodeSchema.safeParse(value).data;
    if (!node) throw new PortalError('Its tree contains something that is not a node');
    if (node.isVisibleToUser === false && parent !== null) continue;
    const position = nodes.push(toNode(node, parent)) - 1;
    for (const child of node.children.reverse())
      waiting.push({ value: child, parent: position, depth: depth + 1 });
  }
  return nodes;
}

function toNode(node: z.infer<typeof nodeSchema>, parent: number | null): UiNode {
  const { left, top, right, bottom } = node.boundsInScreen;
  const flags: Record<NodeFlag, boolean | undefined> = {
    clickable: node.isClickable,
    'long-clickable': node.isLongClickable,
    checkable: node.isCheckable,
    checked: node.isChecked,
    scrollable: node.isScrollable,
    editable: node.isEditable === true || isFieldClass(node.className ?? ''),
    disabled: node.isEnabled === false,
    focusable: node.isFocusable,
    focused: node.isFocused,
    selected: node.isSelected,
    password: node.isPassword,
  };
  return {
    parent,
    className: node.className ?? '',
    id: node.resourceId ?? '',
    app: node.packageName ?? '',
    text: node.text ?? '',
    description: node.contentDescription ?? '',
    hint: (node.isShowingHintText ? node.text : node.hint) ?? '',
    bounds: [left, top, right, bottom],
    flags: nodeFlags.filter((name) => flags[name]),
    layer: node.drawingOrder || undefined,
  };
}
