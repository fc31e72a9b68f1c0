import type { Bounds } from '#shared/geometry';
import type { NodeState, Range, UiNode } from '#shared/screen/model';
import { has, textsOf } from '#shared/screen/node-traits';

/** An element or a text of a page's document, as both browser devices report it. */
export interface DomNode {
  /** In capitals. */
  tag: string;
  attributes: Map<string, string>;
  bounds: Bounds;
  /** An input's value, as it is now. */
  value?: string;
  parent?: DomNode;
  children: DomNode[];
}

/** Where in the document a node comes from. */
export type DomOf = (node: UiNode) => DomNode | undefined;

/** All the attributes that this file reads. */
export const MARKUP_ATTRIBUTES = [
  ...['role', 'type', 'class', 'src', 'href', 'xlink:href', 'data-icon', 'open', 'readonly', 'min', 'max'],
  ...['expanded', 'haspopup', 'readonly', 'current', 'valuemin', 'valuemax', 'valuenow'].map(
    (name) => `aria-${name}`,
  ),
];

const ICON_CLASS = /(?:^|-)(?:fa|bi|mdi|icon|glyphicon|lucide|octicon)-+([a-z][a-z\d-]*)$/;
const NOT_A_NAME =
  /^(btn|button|icon|img|image|active|solid|regular|light|brands|only|fw|xs|sm|md|lg|\dx)$|^(btn|ui|ng|js|is)-/;
const MAX_PLAIN_CLASSES = 2;
const MAX_ICON_PARTS = 6;
const MAX_ICON_NAME_LENGTH = 40;

/** It and the nodes around it, nearest first. */
export function selfAndAncestors(dom: DomNode | undefined): DomNode[] {
  const all: DomNode[] = [];
  for (let at = dom; at; at = at.parent) all.push(at);
  return all;
}

export const roleIn = ({ attributes }: DomNode): string => attributes.get('role') ?? '';

/** Adds what only the markup says: states, ranges, the names of icons, and places in tables. */
export function addMarkup(nodes: UiNode[], domOf: DomOf): void {
  const rows = new Map<DomNode, number>();
  const withText = new Set<UiNode | undefined>();
  for (const node of [...nodes].reverse())
    if (withText.has(node) || textsOf(node).length > 0) withText.add(node).add(nodes[node.parent ?? -1]);
  for (const node of nodes) {
    const dom = domOf(node);
    if (!dom) continue;
    // A sentence stands for its block, whose state is the block's own node's.
    if (node.className !== 'StaticText') {
      const [states, range] = [statesOf(dom), rangeOf(dom)];
      if (states.length > 0) node.states = states;
      if (range) node.range = range;
      if (range?.now !== undefined && node.role === 'slider')
        Object.assign(node, sliderTexts(node, range.now));
    }
    const icon =
      has(node, 'clickable') && !has(node, 'editable') && !has(node, 'checkable') && !withText.has(node)
        ? iconOf(dom)
        : undefined;
    if (icon !== undefined) node.icon = icon;
    const cell = selfAndAncestors(dom).find(({ parent }) => parent && isRow(parent));
    if (!cell?.parent) continue;
    if (!rows.has(cell.parent)) rows.set(cell.parent, rows.size);
    const column = cell.parent.children.filter(({ tag }) => !tag.startsWith('#')).indexOf(cell);
    node.cell = { row: rows.get(cell.parent) ?? 0, column: Math.max(0, column) };
  }
}

const isRow = (dom: DomNode): boolean => dom.tag === 'TR' || roleIn(dom) === 'row';

/** A browser rounds the value in its tree, and WebDriver's script has none for a page's own slider. */
const sliderTexts = ({ text }: UiNode, now: number): Pick<UiNode, 'text'> => ({
  text: text === '' || Number.isFinite(Number(text)) ? String(now) : text,
});

function statesOf({ tag, attributes, parent }: DomNode): NodeState[] {
  const isSet = (name: string): boolean => !['', 'false'].includes(attributes.get(name) ?? '');
  const expanded =
    tag === 'SUMMARY' ? String(parent?.attributes.has('open')) : attributes.get('aria-expanded');
  const holds: Record<NodeState, boolean> = {
    expanded: expanded === 'true',
    collapsed: expanded === 'false',
    'has-popup': isSet('aria-haspopup'),
    'read-only': isSet('aria-readonly') || (/^(INPUT|TEXTAREA)$/.test(tag) && attributes.has('readonly')),
    current: isSet('aria-current'),
  };
  return (Object.keys(holds) as NodeState[]).filter((state) => holds[state]);
}

function rangeOf(dom: DomNode): Range | undefined {
  const { tag, attributes, value } = dom;
  const numberIn = (text: string | undefined): number | undefined =>
    text?.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined;
  const type = tag === 'INPUT' ? attributes.get('type') : undefined;
  const isSlider = type === 'range' || roleIn(dom) === 'slider';
  if (!isSlider && type !== 'number' && roleIn(dom) !== 'spinbutton') return undefined;
  const limit = (name: string): number | undefined =>
    numberIn(attributes.get(name) ?? attributes.get(`aria-value${name}`));
  const [min, max] = [limit('min'), limit('max')];
  // A field's value may be a secret, which is masked only in its text.
  if (!isSlider) return (min ?? max) === undefined ? undefined : { min, max };
  const now = numberIn(type === 'range' ? value : attributes.get('aria-valuenow'));
  return { min: min ?? 0, max: max ?? 100, now };
}

/** What the page's own code calls a control that has no text: an icon set's name, its class, or its image's file. */
function iconOf(control: DomNode): string | undefined {
  const parts = [control];
  for (const part of parts) parts.push(...part.children.slice(0, Math.max(0, MAX_ICON_PARTS - parts.length)));
  const classesOf = ({ attributes }: DomNode): string[] => attributes.get('class')?.match(/\S+/g) ?? [];
  const isName = (word: string): boolean =>
    /^[a-z]+([-_][a-z\d]+)*$/.test(word) && word.length <= MAX_ICON_NAME_LENGTH && !NOT_A_NAME.test(word);
  const ofSets = parts.flatMap((part) => [
    part.attributes.get('data-icon') ?? '',
    ...classesOf(part).map((name) => ICON_CLASS.exec(name)?.[1] ?? ''),
  ]);
  const ofFiles = parts.map(({ tag, attributes }) => {
    const address = attributes.get(tag === 'USE' ? 'href' : 'src') ?? attributes.get('xlink:href') ?? '';
    return address.startsWith('data:') ? '' : (address.split(/[/#]/).at(-1)?.split(/[.?]/)[0] ?? '');
  });
  // Many classes describe a style, and not a purpose.
  const plain = classesOf(control).length > MAX_PLAIN_CLASSES ? [] : classesOf(control).filter(isName);
  return [...ofSets, ...ofFiles].find(isName) ?? (plain.join(' ') || undefined);
}
