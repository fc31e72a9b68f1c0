import { isButtonClass, widgetOfClass } from './android';
import type { ElementState, NodeFlag, Role, UiNode } from './model';

export const has = (node: UiNode, flag: NodeFlag): boolean => node.flags.includes(flag);

/** Long-clickable does not count: the snapshot helper does not report it, and every source must give the same elements. */
export const isTouchable = (node: UiNode): boolean => has(node, 'clickable') || has(node, 'editable');

/** Whether the node is an element even without a label. */
export function isInteractive(node: UiNode): boolean {
  return (
    isTouchable(node) || has(node, 'checkable') || has(node, 'scrollable') || widgetOf(node) === 'slider'
  );
}

export const widgetOf = (node: UiNode): Role => node.role ?? widgetOfClass(node.className);

export const isButton = (node: UiNode): boolean => node.role === 'button' || isButtonClass(node.className);

export const isContainer = (node: UiNode): boolean =>
  has(node, 'scrollable') || widgetOf(node) === 'list' || widgetOf(node) === 'web';

/** A field's name comes before its value. Other elements start with their visible text. */
export function textsOf(node: UiNode): string[] {
  const texts = has(node, 'editable')
    ? [node.description, node.hint, node.text]
    : [node.text, node.description];
  return texts.filter((text, at) => text.trim() !== '' && texts.indexOf(text) === at);
}

/** Android reports the hint as the text of an empty field. */
export const valueOf = (node: UiNode): string =>
  node.text === node.hint ? String(node.range?.now ?? '') : node.text;

export function roleOf(node: UiNode): Role {
  const widget = widgetOf(node);
  if (has(node, 'editable')) return 'field';
  if (widget === 'slider') return widget;
  if (has(node, 'checkable')) return widget === 'switch' || widget === 'radio' ? widget : 'checkbox';
  if (widget === 'dropdown' || widget === 'web') return widget;
  if (has(node, 'scrollable')) return 'list';
  if (isTouchable(node) || isButton(node)) return 'button';
  return widget === 'image' ? widget : 'text';
}

const STATES = ['disabled', 'focused', 'selected', 'password'] as const;

export function stateOf(node: UiNode): ElementState[] {
  const others = [...STATES.filter((flag) => has(node, flag)), ...(node.states ?? [])];
  return has(node, 'checkable') ? [has(node, 'checked') ? 'on' : 'off', ...others] : others;
}
