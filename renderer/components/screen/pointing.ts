import { useState } from 'react';
import type { Element, Screen, UiNode } from '#shared/screen/model';

/** The hover and the selection, which the boxes and the tree share. A node may or may not be an element. */
export interface Pointing {
  hoveredNode?: UiNode;
  selectedNode?: UiNode;
  hovered?: Element;
  selected?: Element;
  hover: (node?: UiNode) => void;
  select: (node?: UiNode) => void;
}

export function usePointing(screen: Screen | undefined): Pointing {
  const [lastHovered, hover] = useState<UiNode>();
  const [lastSelected, select] = useState<UiNode>();
  const nodes = screen?.nodes ?? [];
  // On a new screen the same control keeps the selection, whatever its index has become.
  const onThisScreen = (node: UiNode | undefined): UiNode | undefined =>
    node && (nodes.includes(node) ? node : nodes.find((other) => isSame(other, node)));
  const elementOf = (node: UiNode | undefined): Element | undefined =>
    node && screen?.elements.find((element) => nodes[element.node] === node);

  const [hoveredNode, selectedNode] = [onThisScreen(lastHovered), onThisScreen(lastSelected)];
  return {
    hoveredNode,
    selectedNode,
    hovered: elementOf(hoveredNode),
    selected: elementOf(selectedNode),
    hover,
    select,
  };
}

/** An unlabelled row is known only by its position, and another row may be there now. */
function isSame(a: UiNode, b: UiNode): boolean {
  const isNamed = a.id !== '' || a.text !== '' || a.description !== '' || a.flags.includes('editable');
  const sameText = a.flags.includes('editable') || (a.text === b.text && a.description === b.description);
  return (
    isNamed && sameText && a.className === b.className && a.id === b.id && a.bounds.join() === b.bounds.join()
  );
}
