import { sleep } from '#shared/abort';
import { modifiersOf } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import { type Bounds, centreOf, heightOf, holds, intersect, type Point, widthOf } from '#shared/geometry';
import { fingerprint } from '#shared/screen/current';
import { type Element, isToggle, keyboardCovers, type Screen, screenBounds } from '#shared/screen/model';
import { touchPoint } from '#shared/screen/touch-point';
import { type Device, requireFeature } from '../devices/device';
import type { Executors, ResolvedTarget } from './executor';

type Direction = 'up' | 'down' | 'left' | 'right';

const opposite = { up: 'down', down: 'up', left: 'right', right: 'left' } as const;
// Slow enough not to fling, which would skip rows.
export const SCROLL_MS = 700;
const DRAG_MS = 1500;
/** How far from an element's centre its edge is dropped on, as a share of its size. */
const TOWARD_EDGE = 0.35;

export function placeOf({ screen, target: { point, element } }: ResolvedTarget): Point {
  return point ?? (element ? touchPoint(element, screen) : centreOf(screenBounds(screen)));
}

/** A stroke across the middle half of an area, clear of the edges where system gestures start. */
function stroke(area: Bounds, finger: Direction): [Point, Point] {
  const { x, y } = centreOf(area);
  const dx = Math.round(widthOf(area) / 4) * { left: -1, right: 1, up: 0, down: 0 }[finger];
  const dy = Math.round(heightOf(area) / 4) * { up: -1, down: 1, left: 0, right: 0 }[finger];
  return [
    { x: x - dx, y: y - dy },
    { x: x + dx, y: y + dy },
  ];
}

export function scrollPath(screen: Screen, list: Element | undefined, direction: Direction): [Point, Point] {
  return stroke(intersect(list?.bounds ?? screenBounds(screen), screenBounds(screen)), opposite[direction]);
}

async function dropPoint(
  { screen, target: { element: dragged, destination = {} } }: ResolvedTarget,
  edge: 'top' | 'bottom' | 'left' | 'right' | undefined,
  device: Device,
  signal: AbortSignal,
): Promise<Point> {
  const { element, point } = destination;
  const node = screen.nodes[element?.node ?? -1];
  if (point || !node) return placeOf({ screen, target: destination });
  const [{ x, y }, toward] = [
    centreOf(node.bounds),
    (side: string): number => (edge === side ? TOWARD_EDGE : 0),
  ];
  const wanted = {
    x: Math.round(x + widthOf(node.bounds) * (toward('right') - toward('left'))),
    y: Math.round(y + heightOf(node.bounds) * (toward('bottom') - toward('top'))),
  };
  if (keyboardCovers(screen, wanted))
    throw newError.TARGET_COVERED('The keyboard covers the place to drop it.', 'Hide the keyboard first.');
  // The dragged element moves away, so it does not count as covering that point.
  if (dragged && holds(dragged.bounds, wanted)) return wanted;
  return device.reach?.(node, wanted, signal) ?? wanted;
}

export const gestureExecutors = {
  tap: async ({ times = 1, delay_ms = 100, modifiers }, { device, signal, uncover }) => {
    const scene = await uncover(placeOf);
    const point = placeOf(scene);
    const held = modifiers === undefined ? undefined : modifiersOf(modifiers);
    const tap = (): Promise<void> =>
      held ? requireFeature(device, 'hover').clickWith(point, held, signal) : device.input.tap(point, signal);
    await tap();
    for (let taps = 1; taps < times; taps++) await sleep(delay_ms, signal).then(tap);
    const { element } = scene.target;
    if (!element || times > 1 || !isToggle(element) || element.role === 'radio') return { path: [point] };
    // A switch such as Wi-Fi may move only once its setting has been applied.
    return { path: [point], ready: (after) => fingerprint(after) !== fingerprint(scene.screen) };
  },

  double_tap: async (_, { device, signal, uncover }) => {
    const point = placeOf(await uncover(placeOf));
    await device.input.doubleTap(point, signal);
    return { path: [point] };
  },

  right_click: async (_, context) => {
    const point = placeOf(await context.uncover(placeOf));
    await requireFeature(context.device, 'mouse').rightClick(point, context.signal);
    return { path: [point] };
  },

  hover: async (_, { device, signal, uncover }) => {
    const point = placeOf(await uncover(placeOf));
    await requireFeature(device, 'hover').moveTo(point, signal);
    return { path: [point] };
  },

  drag_and_drop: async ({ edge }, { device, signal, uncover }) => {
    const scene = await uncover(placeOf);
    const path: [Point, Point] = [placeOf(scene), await dropPoint(scene, edge, device, signal)];
    await device.input.drag(...path, DRAG_MS, signal);
    return { path };
  },

  select_option: async ({ option }, { device, screen, target: { element }, signal }) => {
    const node = screen.nodes[element?.node ?? -1];
    if (!node) throw newError.TARGET_NOT_FOUND('No list is there.', 'Name it by its index.');
    await requireFeature(device, 'choices').choose(node, option, signal);
    return {};
  },

  drag: async ({ x2, y2, duration_ms = DRAG_MS }, { device, signal, uncover }) => {
    const path: [Point, Point] = [placeOf(await uncover(placeOf)), { x: x2, y: y2 }];
    await device.input.drag(...path, duration_ms, signal);
    return { path };
  },

  long_press: async ({ duration_ms = 800 }, { device, signal, uncover }) => {
    const point = placeOf(await uncover(placeOf));
    await requireFeature(device, 'touch').swipe(point, point, duration_ms, signal);
    return { path: [point] };
  },

  swipe: async (action, { device, signal, uncover }) => {
    const { direction, x1 = 0, y1 = 0, x2 = 0, y2 = 0, duration_ms = 300 } = action;
    const pathOn = ({ screen }: ResolvedTarget): [Point, Point] =>
      direction && action.x1 === undefined
        ? stroke(screenBounds(screen), direction)
        : [
            { x: x1, y: y1 },
            { x: x2, y: y2 },
          ];
    const path = pathOn(await uncover((scene) => pathOn(scene)[0]));
    await requireFeature(device, 'touch').swipe(...path, duration_ms, signal);
    return { path };
  },

  scroll: async ({ direction = 'down', x, y, duration_ms = SCROLL_MS }, { device, signal, uncover }) => {
    const pathOn = ({ screen, target }: ResolvedTarget): [Point, Point] => {
      const [from, to] = scrollPath(screen, target.element, direction);
      const start = { x: x ?? from.x, y: y ?? from.y };
      return [start, { x: start.x + to.x - from.x, y: start.y + to.y - from.y }];
    };
    const scene = await uncover((current) => pathOn(current)[0]);
    const path = pathOn(scene);
    await device.input.scroll(...path, duration_ms, signal);
    return {
      path,
      confirm: (after) =>
        !after.unreadable && fingerprint(after) === fingerprint(scene.screen)
          ? `Nothing moved: there is no more to see ${direction === 'up' || direction === 'down' ? direction : `to the ${direction}`}.`
          : 'Scrolled.',
    };
  },
} satisfies Partial<Executors>;
