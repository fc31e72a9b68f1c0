import { depthsOf, type Screen, type UiNode } from '#shared/screen/model';
import { isTouchable } from '#shared/screen/node-traits';

interface NodeRow extends UiNode {
  depth: number;
  touchable: boolean;
  /** The index that `--index` takes, for a node that is an element. */
  index?: number;
}

export function nodeRows({ nodes, elements }: Screen): NodeRow[] {
  const indices = new Map(elements.map(({ node, index }) => [node, index]));
  const depths = depthsOf(nodes);
  return nodes.map((node, position) => ({
    ...node,
    depth: depths[position] ?? 0,
    touchable: isTouchable(node),
    index: indices.get(position),
  }));
}

export function nodeLine({ depth, index, className, text, description, id, flags, bounds }: NodeRow): string {
  const parts = [
    index !== undefined && `[${index}]`,
    className.split('.').at(-1),
    text && JSON.stringify(text),
    description && `desc=${JSON.stringify(description)}`,
    id && `id=${JSON.stringify(id)}`,
    `[${bounds.join()}]`,
    ...flags,
  ];
  return ' '.repeat(Math.min(depth, 40)) + parts.filter(Boolean).join(' ');
}
