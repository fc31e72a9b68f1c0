import { defaultRangeExtractor, useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import type { RefObject } from 'react';

interface VirtualOptions {
  count: number;
  size: number;
  /** Always drawn, so that it can be scrolled to and named to a screen reader. */
  selected?: number;
  horizontal?: boolean;
  overscan?: number;
}

interface VirtualList {
  items: VirtualItem[];
  length: number;
  /** The ref of an item whose size varies. */
  measure: (item: Element | null) => void;
}

/** Which items of a long list are in view, and their positions. */
export function useVirtual(
  scroller: RefObject<HTMLElement | null>,
  { count, size, selected, horizontal, overscan = 20 }: VirtualOptions,
): VirtualList {
  // eslint-disable-next-line react-hooks/incompatible-library -- Nothing that it returns is memoised.
  const list = useVirtualizer({
    count,
    horizontal,
    overscan,
    // Otherwise the first render has no items, and so no selected one to scroll to.
    initialRect: { width: innerWidth, height: innerHeight },
    getScrollElement: () => scroller.current,
    estimateSize: () => size,
    rangeExtractor: (range) => {
      const shown = defaultRangeExtractor(range);
      const isMissing = selected !== undefined && selected < count && !shown.includes(selected);
      return isMissing ? [...shown, selected].sort((a, b) => a - b) : shown;
    },
  });
  return { items: list.getVirtualItems(), length: list.getTotalSize(), measure: list.measureElement };
}
