import type { MouseEvent } from 'react';
import type { Point } from '#shared/geometry';
import type { Element, Screen } from '#shared/screen/model';

/** The device's pixel under the mouse, for an event on the screenshot of its screen. */
export function pointOf(event: MouseEvent<HTMLElement>, screen: Screen): Point {
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  const scaled = (share: number, size: number): number =>
    Math.max(0, Math.min(size - 1, Math.round(share * size)));
  return {
    x: scaled((event.clientX - left) / width, screen.width),
    y: scaled((event.clientY - top) / height, screen.height),
  };
}

/** The element whose box is under the mouse. */
export const boxOf = (event: MouseEvent, screen: Screen): Element | undefined =>
  screen.elements[Number((event.target as HTMLElement).dataset.index) - 1];
