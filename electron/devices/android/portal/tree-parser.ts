import { z } from 'zod';
import { widgetOfClass } from '#shared/screen/android';
import { type NodeFlag, nodeFlags, type NodeState, type UiNode } from '#shared/screen/model';
import { MAX_DEPTH, isFieldClass } from '../hierarchy/dump-parser';
import { PortalError, unwrap } from './envelope';

const stateSchema = z.object({ a11y_tree: z.unknown() });

const text = z.string().nullish();
const flag = z.boolean().optional();
const amount = z.number().optional().catch(undefined);
/** What an app says wrongly of a range or a table must not make the whole tree unreadable. */
const extra = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.infer<Schema> | undefined> =>
  schema.optional().catch(undefined);

const MAX_COLUMNS = 100;
/** A node offers the action that leads to its other state. */
const STATES_BY_ACTION = new Map<number, NodeState>([
  [0x40000, 'collapsed'],
  [0x80000, 'expanded'],
]);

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
  actionList: extra(z.array(z.object({ id: z.number() }))),
  rangeInfo: extra(z.object({ min: amount, max: amount, current: z.number() })),
  collectionInfo: extra(z.object({ rowCount: z.number(), columnCount: z.number() })),
  collectionItemInfo: extra(
    z.object({ rowIndex: z.int().min(0), columnIndex: z.int().min(0).max(MAX_COLUMNS) }),
  ),
  children: z.array(z.unknown()).default([]),
});

interface Place extends Pick<UiNode, 'parent' | 'cell'> {
  value: unknown;
  depth: number;
  /** The position of the table that it is in. */
  table?: number;
}

/** The Portal's full state as the nodes that uiautomator would give: only those that the user can see. */
export function nodesIn(reply: string): UiNode[] {
  const { a11y_tree: root } = unwrap(reply, stateSchema);
  const nodes: UiNode[] = [];
  const waiting: Place[] = [{ value: root, parent: null, depth: 1 }];
  const rows = new Map<string, number>();
  for (let next; (next = waiting.pop());) {
    const { value, parent, depth } = next;
    let { table, cell } = next;
    if (depth > MAX_DEPTH) throw new PortalError(`Its tree is nested more than ${MAX_DEPTH} deep`);
    const node = nodeSchema.safeParse(value).data;
    if (!node) throw new PortalError('Its tree contains something that is not a node');
    if (node.isVisibleToUser === false && parent !== null) continue;
    const { collectionInfo: collection, collectionItemInfo: item } = node;
    if (item && table !== undefined) {
      const row = `${table} ${item.rowIndex}`;
      if (!rows.has(row)) rows.set(row, rows.size);
      cell = { row: rows.get(row) ?? 0, column: item.columnIndex };
    }
    const position = nodes.push({ ...toNode(node, parent), ...(cell && { cell }) }) - 1;
    // A list is a collection too, with one row or one column.
    if (collection) table = collection.rowCount > 1 && collection.columnCount > 1 ? position : undefined;
    for (const child of node.children.reverse())
      waiting.push({ value: child, parent: position, depth: depth + 1, table, cell });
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
  const states = node.actionList?.flatMap(({ id }) => STATES_BY_ACTION.get(id) ?? []) ?? [];
  const { min, max, current: now } = node.rangeInfo ?? {};
  return {
    ...(states.length === 1 && { states }),
    // A progress bar has a range too.
    ...(now !== undefined &&
      widgetOfClass(node.className ?? '') === 'slider' && { range: { min, max, now } }),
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
