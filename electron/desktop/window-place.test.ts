import { expect, it } from 'vitest';
import { fitted } from './window-place';

const laptop = { x: 0, y: 25, width: 1366, height: 700 };

it('centres a first window, and makes it no larger than the display', () => {
  expect(fitted(undefined, { x: 0, y: 0, width: 1920, height: 1080 })).toMatchObject({ x: 240, y: 90 });
  expect(fitted(undefined, laptop)).toMatchObject(laptop);
});

it('brings back a window that was left on a display which is gone', () => {
  const place = { x: 2500, y: -400, width: 1100, height: 650 };
  expect(fitted(place, laptop)).toMatchObject({ ...place, x: 266, y: 25 });
});
