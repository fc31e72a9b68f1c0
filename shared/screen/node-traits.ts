import type { ElementState, NodeFlag, Role, UiNode } from './model';

export const has = (node: UiNode, flag: NodeFlag): boolean => node.flags.includes(flag);

/** Long-clickable does not count: the snapshot helper does not report it, and every source must give the same elements. */
export const isTouchable = (node: UiNode): boolean => has(node, 'clickable') || has(node, 'editable');

/** Whether the node is an element even without a label. */
export function isInteractive(node: UiNode): boolean {
  return isTouchable(node) || has(node, 'checkable') || has(node, 'scrollable') || isSlider(node);
}

const SLIDERS = ['SeekBar', 'Slider', 'RatingBar'];
const CONTAINERS = [
  'WebView',
  'ScrollView',
  'ListView',
  'RecyclerView',
  'GridView',
  'ViewPager',
  'ViewPager2',
];

const isOneOf = (kinds: string[], { className }: UiNode): boolean =>
  kinds.some((kind) => className.endsWith(kind));
const isSlider = (node: UiNode): boolean => isOneOf(SLIDERS, node);

export const isContainer = (node: UiNode): boolean => has(node, 'scrollable') || isOneOf(CONTAINERS, node);

/** A field's name comes before what it holds; anything else leads with the text that is drawn. */
export function textsOf(node: UiNode): string[] {
  const texts = has(node, 'editable')
    ? [node.description, node.hint, node.text]
    : [node.text, node.description];
  return texts.filter((text, at) => text.trim() !== '' && texts.indexOf(text) === at);
}

/** Android reports the hint as the text of an empty field. */
export const valueOf = (node: UiNode): string => (node.text === node.hint ? '' : node.text);

export function roleOf(node: UiNode): Role {
  const { className } = node;
  if (has(node, 'editable')) return 'field';
  if (isSlider(node)) return 'slider';
  if (has(node, 'checkable')) {
    if (/Switch|Toggle/.test(className)) return 'switch';
    return className.includes('Radio') ? 'radio' : 'checkbox';
  }
  if (/(Spinner|Combobox)$/.test(className)) return 'dropdown';
  if (className.endsWith('WebView')) return 'web';
  if (has(node, 'scrollable')) return 'list';
  if (isTouchable(node) || className.endsWith('Button')) return 'button';
  return /Image(View)?$/.test(className) ? 'image' : 'text';
}

const STATES = ['disabled', 'focused', 'selected', 'password'] as const;

export function stateOf(node: UiNode): ElementState[] {
  const others = STATES.filter((flag) => has(node, flag));
  return has(node, 'checkable') ? [has(node, 'checked') ? 'on' : 'off', ...others] : others;
}
