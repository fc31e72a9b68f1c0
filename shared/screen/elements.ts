import { areaOf, type Bounds, encloses, overlaps } from '../geometry';
import { captionFinder } from './captions';
import { type Element, FRAGMENT_CLASS, isControl, type UiNode } from './model';
import {
  has,
  isContainer,
  isInteractive,
  isTouchable,
  roleOf,
  stateOf,
  textsOf,
  valueOf,
} from './node-traits';

// Past either limit a clickable node is a page or a backdrop, and its texts are things of their own.
const MAX_FOLDED_TEXTS = 8;
const MAX_OWNER_SHARE = 0.5;

/** Indexes the labelled and interactive nodes, folding a row's texts into the control that owns them. */
export function buildElements(nodes: UiNode[], screen: Bounds): Element[] {
  const texts = nodes.map((node) =>
    overlaps(node.bounds, screen) && node.className !== FRAGMENT_CLASS ? textsOf(node) : [],
  );
  const folded = foldedTexts(nodes, texts, screen);
  const absorbed = new Set([...folded.values()].flat());
  const captionOf = captionFinder(nodes, texts, screen);
  const elements: Element[] = [];
  const enclosingIndex: (number | null)[] = [];

  for (const [position, node] of nodes.entries()) {
    const parent = node.parent === null ? null : (enclosingIndex[node.parent] ?? null);
    enclosingIndex[position] = parent;
    const own = texts[position] ?? [];
    const stays =
      own.length > 0 ? !absorbed.has(position) : isInteractive(node) && overlaps(node.bounds, screen);
    if (!stays) continue;

    const inner = folded.get(position)?.map((child) => nodes[child] as UiNode);
    const all = inner ? withFolded(own, inner) : own;
    const element: Element = {
      index: elements.length + 1,
      role: roleOf(node),
      label: all.join(' · '),
      texts: all,
      id: node.id,
      state: stateOf(node),
      bounds: node.bounds,
      touchable: isTouchable(node),
      scrollable: has(node, 'scrollable'),
      parent,
      node: position,
    };
    if (has(node, 'editable') || node.range) element.value = valueOf(node);
    if (node.range) element.range = node.range;
    if (node.icon !== undefined) element.icon = node.icon;
    const caption = isControl(element) ? captionOf(position) : undefined;
    if (caption !== undefined && !all.includes(caption)) element.caption = caption;
    elements.push(element);
    enclosingIndex[position] = element.index;
  }
  return elements;
}

/** For each control that owns texts, the positions of their nodes. */
function foldedTexts(nodes: UiNode[], texts: string[][], screen: Bounds): Map<number, number[]> {
  const owned = new Map<number, number[]>();
  const ownerBelow: (number | undefined)[] = [];
  nodes.forEach((node, position) => {
    const owner = node.parent === null ? undefined : ownerBelow[node.parent];
    if (isInteractive(node) || isContainer(node)) {
      const canOwn = !isContainer(node) && areaOf(node.bounds) <= areaOf(screen) * MAX_OWNER_SHARE;
      ownerBelow[position] = canOwn ? position : undefined;
      return;
    }
    ownerBelow[position] = owner;
    const ownerNode = owner === undefined ? undefined : nodes[owner];
    if (owner === undefined || !ownerNode || !texts[position]?.length) return;
    if (!encloses(ownerNode.bounds, node.bounds)) return;
    const siblings = owned.get(owner) ?? [];
    siblings.push(position);
    owned.set(owner, siblings);
  });
  return new Map([...owned].filter(([, inner]) => inner.length <= MAX_FOLDED_TEXTS));
}

/** Leaves out what only repeats a name, such as an icon described as its text. Two drawn texts may be equal. */
function withFolded(own: string[], inner: UiNode[]): string[] {
  const drawn = inner.map(({ text }) => text);
  const texts = [...own];
  for (const node of inner) {
    for (const text of textsOf(node))
      if (!own.includes(text) && (text === node.text || !drawn.includes(text))) texts.push(text);
  }
  return texts;
}
