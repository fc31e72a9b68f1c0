import type { DeviceAction } from '#shared/actions/catalogue';
import { keyOf } from '#shared/actions/keys';
import type { ArgsOf } from '#shared/flows/commands';
import { maestroKeys } from '#shared/flows/maestro-keys';
import { namesSomething } from '#shared/flows/selector';
import {
  areaOf,
  type Bounds,
  centreOf,
  heightOf,
  holds,
  intersect,
  overlaps,
  type Point,
  widthOf,
} from '#shared/geometry';
import { fingerprint } from '#shared/screen/current';
import { type Element, type Screen, screenBounds, type UiNode } from '#shared/screen/model';
import { coverOf } from '#shared/screen/touch-point';
import { elementOf, matchesOf } from '#shared/selectors/match';
import { wordsOn } from '#shared/selectors/screen-patterns';
import {
  type CommandContext,
  type CommandHandler,
  type CommandHandlers,
  CommandResult,
  type Handler,
} from '../command-context';
import { NotFound } from '../flow-actions';

type TargetRef = { index: number } | Point;
type Direction = NonNullable<ArgsOf<'scroll'>['direction']>;
type Touch = ArgsOf<'tapOn'>;

const MAESTRO_LONG_PRESS_MS = 3000;
const MAX_CENTRING_SCROLLS = 4;
const MORE_ROWS_TIMEOUT_MS = 2000;
/** Maestro's swipes, in percent of the screen. */
const strokes = {
  up: ['50%,50%', '50%,10%'],
  down: ['50%,20%', '50%,90%'],
  left: ['90%,50%', '10%,50%'],
  right: ['10%,50%', '90%,50%'],
} as const;

/** Percentages or the screen's own units, from the corner of an area. */
function pointIn(area: Bounds, written: string, { scale = 1 }: Screen): Point {
  const [x = 0, y = 0] = written.split(',').map((part, axis) => {
    const size = axis === 0 ? widthOf(area) : heightOf(area);
    return Math.floor(
      part.includes('%') ? Math.min(size - 1, (parseFloat(part) * size) / 100) : parseFloat(part) * scale,
    );
  });
  return { x: area[0] + x, y: area[1] + y };
}

/** One control may contain several texts that each do something else, as a segmented control does. */
function standsFor(node: UiNode, element: Element, screen: Screen): boolean {
  if (screen.nodes[element.node] === node || element.texts.length === 1) return true;
  const [, top, , bottom] = node.bounds;
  const isBeside = (other: UiNode): boolean =>
    other !== node &&
    element.texts.includes(other.text) &&
    overlaps(other.bounds, [element.bounds[0], top, element.bounds[2], bottom]);
  return wordsOn(node).includes(element.texts[0] ?? '') && !screen.nodes.some(isBeside);
}

/** A flow may touch a disabled control to show that nothing happens, so the touch uses its point. */
export function aimAt(node: UiNode, screen: Screen): TargetRef {
  const element = elementOf(node, screen);
  return element &&
    standsFor(node, element, screen) &&
    !element.state.includes('disabled') &&
    !coverOf(element, screen)
    ? { index: element.index }
    : centreOf(intersect(node.bounds, screenBounds(screen)));
}

/** Maestro swipes from the centre of the screen, which moves a list there that is inside the main one. */
function scrolling(
  { actions: { screen }, device }: CommandContext,
  direction: Direction = 'down',
  durationMs?: number,
): DeviceAction {
  const [whole, centre] = [screenBounds(screen), centreOf(screenBounds(screen))];
  const lists = screen.elements.filter(({ scrollable, bounds }) => scrollable && holds(bounds, centre));
  if (lists.length < 2 || !device.touch) return { action: 'scroll', direction, duration_ms: durationMs };
  const end = pointIn(
    whole,
    { down: '50%,10%', up: '50%,90%', right: '10%,50%', left: '90%,50%' }[direction],
    screen,
  );
  return {
    action: 'swipe',
    x1: centre.x,
    y1: centre.y,
    x2: end.x,
    y2: end.y,
    duration_ms: durationMs ?? 400,
  };
}

async function aimOf(touch: Touch, { actions, device, signal, waitMs }: CommandContext): Promise<TargetRef> {
  if (!namesSomething(touch)) return pointIn(screenBounds(actions.screen), touch.point ?? '', actions.screen);
  const node = await actions.find(touch, waitMs);
  const aim = touch.point ? pointIn(node.bounds, touch.point, actions.screen) : aimAt(node, actions.screen);
  return 'index' in aim ? aim : ((await device.reach?.(node, aim, signal)) ?? aim);
}

const touching =
  (actionAt: (aim: TargetRef, touch: Touch) => DeviceAction): Handler<Touch> =>
  async (touch, performance) => {
    const { actions } = performance;
    let before = '';
    const choose = async (): Promise<DeviceAction> => {
      const aim = await aimOf(touch, performance);
      before = fingerprint(actions.screen);
      return actionAt(aim, touch);
    };
    await actions.act(choose);
    if (touch.retryTapIfNoChange && fingerprint(actions.screen) === before) await actions.act(choose);
  };

const swipe: CommandHandler<'swipe'> = (
  { direction, from, start = '', end = '', duration = 400 },
  { actions, waitMs },
) =>
  actions.act(async () => {
    const node = from && namesSomething(from) ? await actions.find(from, waitMs) : undefined;
    const whole = screenBounds(actions.screen);
    const [first, last] = direction ? strokes[direction] : [start, end];
    const origin = pointIn(node?.bounds ?? whole, from ? (from.point ?? '50%,50%') : first, actions.screen);
    const goal = pointIn(whole, last, actions.screen);
    const straight = direction === 'up' || direction === 'down' ? { x: origin.x } : { y: origin.y };
    const { x, y } = from ? { ...goal, ...straight } : goal;
    return { action: 'swipe', x1: origin.x, y1: origin.y, x2: x, y2: y, duration_ms: duration };
  });

const scrollUntilVisible: CommandHandler<'scrollUntilVisible'> = async (args, context) => {
  const { actions } = context;
  const { element, direction = 'down', visibilityPercentage = 100, centerElement } = args;
  // As in Maestro, a value out of range means the default.
  const speed = args.speed !== undefined && args.speed <= 100 ? args.speed : 40;
  const timeout =
    args.timeout !== undefined && args.timeout >= 0
      ? args.timeout
      : Math.round((actions.timeoutMs * 20) / 17);
  const isCovered = (node: UiNode, screen: Screen): boolean => {
    const control = elementOf(node, screen);
    return control !== undefined && coverOf(control, screen) !== undefined;
  };
  const deadline = performance.now() + timeout;
  const shownOn = (screen: Screen): UiNode | undefined =>
    matchesOf(element, screen).find(
      (node) =>
        areaOf(intersect(node.bounds, screenBounds(screen))) * 100 >=
          areaOf(node.bounds) * visibilityPercentage && !isCovered(node, screen),
    );
  const isCentred = ({ bounds }: UiNode, { width, height }: Screen): boolean => {
    const { x, y } = centreOf(bounds);
    return { down: y / height, up: 1 - y / height, right: x / width, left: 1 - x / width }[direction] <= 0.7;
  };
  const seen = new Map<string, Screen>();
  for (let centring = 0, moved = true; ;) {
    // At the end of a list, more rows may be loading.
    const patience = moved || centring > 0 ? 0 : Math.min(MORE_ROWS_TIMEOUT_MS, deadline - performance.now());
    await actions.until((screen) => patience === 0 || shownOn(screen) !== undefined, patience, [element]);
    const { screen } = actions;
    const node = shownOn(screen);
    if (node && (!centerElement || isCentred(node, screen) || !moved || centring++ === MAX_CENTRING_SCROLLS))
      return;
    seen.set(fingerprint(screen), screen);
    if (!node && performance.now() >= deadline) throw new NotFound(element, [...seen.values()], timeout);
    await actions.act(scrolling(context, direction, Math.round(10 * (100 - speed)) + 1));
    moved = fingerprint(actions.screen) !== fingerprint(screen);
  }
};

/** As in Maestro, so that one flow runs on both kinds of phone. */
const skippedBack = ({ device }: CommandContext): CommandResult | undefined =>
  device.platform === 'ios' ? new CommandResult('skipped', 'An iPhone has no Back button.') : undefined;

export const touchCommands: CommandHandlers<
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
  scroll: ({ direction }, context) => context.actions.act(scrolling(context, direction)),
  scrollUntilVisible,
  back: async (_, context) => skippedBack(context) ?? context.actions.act({ action: 'back' }),
  pressKey: async ({ key: written }, context) => {
    const key = maestroKeys.get(written) ?? written;
    return (
      (keyOf(key) === 'BACK' ? skippedBack(context) : undefined) ??
      context.actions.act({ action: 'press', key })
    );
  },
  hideKeyboard: (_, { actions }) => actions.act({ action: 'hide_keyboard' }),
};
