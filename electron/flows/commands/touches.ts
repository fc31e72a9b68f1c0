import type { DeviceAction } from '../../../shared/actions/catalogue';
import type { ArgsOf } from '../../../shared/flows/commands';
import { maestroKeys } from '../../../shared/flows/maestro-keys';
import { namesSomething } from '../../../shared/flows/selector';
import {
  areaOf,
  type Bounds,
  centreOf,
  heightOf,
  intersect,
  type Point,
  widthOf,
} from '../../../shared/geometry';
import { keyNameOf } from '../../../shared/actions/keys';
import { fingerprint } from '../../../shared/screen/current';
import { type Screen, screenBounds, type UiNode } from '../../../shared/screen/model';
import { coverOf } from '../../../shared/screen/touch-point';
import { NotFound } from '../driver';
import { elementOf, matchesOf } from '../match';
import type { Perform, Performance, Performer, Performers } from '../performer';

type Aim = { index: number } | Point;
type Touch = ArgsOf<'tapOn'>;

const MAESTRO_LONG_PRESS_MS = 3000;
const MOST_CENTRING_SCROLLS = 4;
const MORE_ROWS_WITHIN_MS = 2000;
/** Maestro's strokes, in hundredths of the screen. */
const strokes = {
  up: ['50%,50%', '50%,10%'],
  down: ['50%,20%', '50%,90%'],
  left: ['90%,50%', '10%,50%'],
  right: ['10%,50%', '90%,50%'],
} as const;

/** Pixels or shares, counted from the corner of an area. */
function pointIn(area: Bounds, written: string): Point {
  const [x = 0, y = 0] = written.split(',').map((part, axis) => {
    const size = axis === 0 ? widthOf(area) : heightOf(area);
    return Math.floor(
      part.includes('%') ? Math.min(size - 1, (parseFloat(part) * size) / 100) : parseFloat(part),
    );
  });
  return { x: area[0] + x, y: area[1] + y };
}

/** A flow may touch a disabled control to show that nothing happens, so that goes by its point. */
export function aimAt(node: UiNode, screen: Screen): Aim {
  const element = elementOf(node, screen);
  return element && !element.state.includes('disabled') && !coverOf(element, screen)
    ? { index: element.index }
    : centreOf(intersect(node.bounds, screenBounds(screen)));
}

async function aimOf(touch: Touch, { driver, waitMs }: Performance): Promise<Aim> {
  if (!namesSomething(touch)) return pointIn(screenBounds(driver.screen), touch.point ?? '');
  const node = await driver.find(touch, waitMs);
  return touch.point ? pointIn(node.bounds, touch.point) : aimAt(node, driver.screen);
}

const touching =
  (actionAt: (aim: Aim, touch: Touch) => DeviceAction): Perform<Touch> =>
  async (touch, performance) => {
    const { driver } = performance;
    let before = '';
    const choose = async (): Promise<DeviceAction> => {
      const aim = await aimOf(touch, performance);
      before = fingerprint(driver.screen);
      return actionAt(aim, touch);
    };
    await driver.act(choose);
    if (touch.retryTapIfNoChange && fingerprint(driver.screen) === before) await driver.act(choose);
  };

const swipe: Performer<'swipe'> = (
  { direction, from, start = '', end = '', duration = 400 },
  { driver, waitMs },
) =>
  driver.act(async () => {
    const node = from && namesSomething(from) ? await driver.find(from, waitMs) : undefined;
    const whole = screenBounds(driver.screen);
    const [first, last] = direction ? strokes[direction] : [start, end];
    const origin = pointIn(node?.bounds ?? whole, from ? (from.point ?? '50%,50%') : first);
    const goal = pointIn(whole, last);
    const straight = direction === 'up' || direction === 'down' ? { x: origin.x } : { y: origin.y };
    const { x, y } = from ? { ...goal, ...straight } : goal;
    return { action: 'swipe', x1: origin.x, y1: origin.y, x2: x, y2: y, duration_ms: duration };
  });

const scrollUntilVisible: Performer<'scrollUntilVisible'> = async (args, { driver }) => {
  const { element, direction = 'down', speed = 40, visibilityPercentage = 100, centerElement } = args;
  const { timeout = Math.round((driver.timeoutMs * 20) / 17) } = args;
  const deadline = performance.now() + timeout;
  const shownOn = (screen: Screen): UiNode | undefined =>
    matchesOf(element, screen).find(
      ({ bounds }) =>
        areaOf(intersect(bounds, screenBounds(screen))) * 100 >= areaOf(bounds) * visibilityPercentage,
    );
  const isCentred = ({ bounds }: UiNode, { width, height }: Screen): boolean => {
    const { x, y } = centreOf(bounds);
    return { down: y / height, up: 1 - y / height, right: x / width, left: 1 - x / width }[direction] <= 0.7;
  };
  const seen = new Map<string, Screen>();
  for (let centring = 0, moved = true; ;) {
    // At the end of a list, more rows may be loading.
    const patience = moved || centring > 0 ? 0 : Math.min(MORE_ROWS_WITHIN_MS, deadline - performance.now());
    await driver.until((screen) => patience === 0 || shownOn(screen) !== undefined, patience, [element]);
    const { screen } = driver;
    const node = shownOn(screen);
    if (node && (!centerElement || isCentred(node, screen) || !moved || centring++ === MOST_CENTRING_SCROLLS))
      return;
    seen.set(fingerprint(screen), screen);
    if (!node && performance.now() >= deadline) throw new NotFound(element, [...seen.values()], timeout);
    await driver.act({ action: 'scroll', direction, duration_ms: Math.round(10 * (100 - speed)) + 1 });
    moved = fingerprint(driver.screen) !== fingerprint(screen);
  }
};

export const touchCommands: Performers<
  | 'tapOn'
  | 'doubleTapOn'
  | 'longPressOn'
  | 'swipe'
  | 'scroll'
  | 'scrollUntilVisible'
  | 'back'
  | 'pressKey'
  | 'hideKeyboard'
> = {
  tapOn: touching((aim, { repeat, delay }) => ({ action: 'tap', ...aim, times: repeat, delay_ms: delay })),
  doubleTapOn: touching((aim, { delay }) =>
    delay === undefined
      ? { action: 'double_tap', ...aim }
      : { action: 'tap', ...aim, times: 2, delay_ms: delay },
  ),
  longPressOn: async (touch, performance) => {
    const hold = touching((aim) => ({ action: 'long_press', ...aim, duration_ms: MAESTRO_LONG_PRESS_MS }));
    for (let presses = 0; presses < (touch.repeat ?? 1); presses++) await hold(touch, performance);
  },
  swipe,
  scroll: ({ direction }, { driver }) => driver.act({ action: 'scroll', direction }),
  scrollUntilVisible,
  back: (_, { driver }) => driver.act({ action: 'back' }),
  pressKey: ({ key }, { driver }) => {
    const code = maestroKeys.get(key) ?? 0;
    return driver.act({ action: 'press', key: keyNameOf(code).toLowerCase() || code });
  },
  hideKeyboard: (_, { driver }) => driver.act({ action: 'hide_keyboard' }),
};
