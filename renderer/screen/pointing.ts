import { useState } from 'react';
import type { Element, Screen } from '../../shared/screen/model';

/** The hover and the selection, which the boxes and the tree share. */
export interface Pointing {
  hovered?: Element;
  selected?: Element;
  hover: (element?: Element) => void;
  select: (element?: Element) => void;
}

export function usePointing(screen: Screen | undefined): Pointing {
  const [hovered, hover] = useState<Element>();
  const [selected, select] = useState<Element>();
  // On a new screen the same control keeps the selection, whatever its index has become.
  const onThisScreen = (element: Element | undefined): Element | undefined =>
    element &&
    (screen?.elements.includes(element)
      ? element
      : screen?.elements.find((other) => isSameControl(other, element)));
  return { hovered: onThisScreen(hovered), selected: onThisScreen(selected), hover, select };
}

function isSameControl(a: Element, b: Element): boolean {
  const sameLabel = a.role === 'field' || a.label === b.label;
  return sameLabel && a.role === b.role && a.id === b.id && a.bounds.join() === b.bounds.join();
}
