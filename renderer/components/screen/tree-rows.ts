import { ancestorsOf, depthsOf, type Element, type Screen, shortId, type UiNode } from '#shared/screen/model';
import { comparable } from '#shared/text';

export interface TreeRow {
  node: UiNode;
  /** Missing for a node that only the full tree shows. */
  element?: Element;
  depth: number;
  kind: string;
  text: string;
}

/** The curated elements or every node, narrowed by a search. A number finds the element with that index first. */
export function treeRows(screen: Screen, full: boolean, search: string): TreeRow[] {
  const rows = full ? nodeRows(screen) : elementRows(screen);
  const wanted = comparable(search);
  if (wanted === '') return rows;
  const numbered = rows.filter(({ element }) => String(element?.index) === wanted);
  const matching = rows.filter(({ node, kind, text }) =>
    comparable([text, kind, node.id].join(' ')).includes(wanted),
  );
  return [...new Set([...numbered, ...matching])].map((row) => ({ ...row, depth: 0 }));
}

function elementRows(screen: Screen): TreeRow[] {
  return screen.elements.map((element) => ({
    node: screen.nodes[element.node] as UiNode,
    element,
    depth: ancestorsOf(element, screen).length,
    kind: element.role,
    text: element.label || (element.caption ?? shortId(element.id)),
  }));
}

function nodeRows({ nodes, elements }: Screen): TreeRow[] {
  const byNode = new Map(elements.map((element) => [element.node, element]));
  const depths = depthsOf(nodes);
  return nodes.map((node, position) => ({
    node,
    element: byNode.get(position),
    depth: depths[position] ?? 0,
    kind: node.className.split('.').at(-1) ?? '',
    text: node.text || node.description || shortId(node.id),
  }));
}
