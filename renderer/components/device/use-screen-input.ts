import { type ComponentProps, type KeyboardEvent, useRef } from 'react';
import type { DeviceAction } from '#shared/actions/catalogue';
import type { Capability } from '#shared/capabilities';
import { areaOf, holds, type Point } from '#shared/geometry';
import { focusedField } from '#shared/screen/find';
import { type Element, isOnlyPixels, keyboardCovers, type Screen, screenBounds } from '#shared/screen/model';
import type { TargetRef } from '../../stores/edit-store';
import { setTyping } from '../../ui/typing';
import { boxOf, pointOf } from '../screen/screen-point';

const HOLD_MS = 500;
const SLOP_SHARE = 0.02;
const KEYS: Record<string, DeviceAction> = {
  Enter: { action: 'enter' },
  ...Object.fromEntries(
    Object.entries({
      Backspace: 'delete',
      Delete: 'forward_del',
      ArrowLeft: 'left',
      ArrowRight: 'right',
      ArrowUp: 'up',
      ArrowDown: 'down',
    }).map(([name, key]) => [name, { action: 'press', key }]),
  ),
};

interface Press {
  from: Point;
  element?: Element;
  at: number;
  movedAt?: number;
  /** The screen that was pressed, and how to act on it. Another may be shown by the release. */
  screen: Screen;
  send: ScreenInput['click'];
}

interface ScreenInput {
  /** Acts on the frame that is shown. Missing while an action is in progress. */
  act?: (action: DeviceAction) => void;
  /** Acts on the frame that is shown, after whatever is in progress. */
  click: (action: DeviceAction) => void;
  /** Acts after whatever is in progress, on the screen as it is then. */
  queue: (action: DeviceAction) => void;
}

/** On a slider, a map or a canvas it is the very spot that counts. */
export function aimOf({ element, from }: Pick<Press, 'element' | 'from'>, screen: Screen): TargetRef {
  const isSpotted =
    !element || element.role === 'slider' || areaOf(element.bounds) > areaOf(screenBounds(screen)) / 4;
  return isSpotted ? from : { index: element.index };
}

function gestureOf(press: Press, to: Point, now: number, hasMouse: boolean): DeviceAction {
  const { from, at, movedAt, screen } = press;
  if (movedAt === undefined)
    return { action: !hasMouse && now - at >= HOLD_MS ? 'long_press' : 'tap', ...aimOf(press, screen) };
  const path = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
  if (hasMouse) return { action: 'drag', ...path, duration_ms: 300 };
  if (movedAt - at >= HOLD_MS) return { action: 'drag', ...path };
  return { action: 'swipe', ...path, duration_ms: Math.round(Math.max(100, Math.min(2000, now - movedAt))) };
}

function actionOfKey({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): DeviceAction | undefined {
  // AltGr arrives as Ctrl and Alt together, and types a character.
  if (metaKey || (ctrlKey && !altKey)) return key === 'a' ? { action: 'select_all' } : undefined;
  return /^.$/u.test(key) ? { action: 'type', text: key } : KEYS[key];
}

/** Turns the mouse, the wheel and the keyboard on the screenshot into actions. */
export function useScreenInput(
  screen: Screen | undefined,
  capabilities: Capability[],
  hand: ScreenInput | undefined,
): (ComponentProps<'div'> & { 'data-drives': true }) | undefined {
  const press = useRef<Press>(undefined);
  const clickedField = useRef(false);
  if (!screen || !hand) return undefined;
  const hasMouse = capabilities.includes('mouse');
  // Otherwise keys stay the window's shortcuts.
  const takesKeys = (): boolean =>
    isOnlyPixels(screen) ||
    (hand.act ? screen.keyboard.length > 0 || focusedField(screen) !== undefined : clickedField.current);

  return {
    tabIndex: 0,
    'data-drives': true,
    onPointerDown: (event) => {
      const from = pointOf(event, screen);
      // Whoever clicks a drawn key does not mean the control that is hidden under it.
      if (event.button !== 0 || event.altKey || keyboardCovers(screen, from)) return;
      press.current = { from, element: boxOf(event, screen), at: event.timeStamp, screen, send: hand.click };
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove: (event) => {
      if (!press.current) return;
      const [{ from }, { x, y }] = [press.current, pointOf(event, screen)];
      if (Math.hypot(x - from.x, y - from.y) > screen.width * SLOP_SHARE)
        press.current.movedAt ??= event.timeStamp;
    },
    onPointerUp: (event) => {
      const done = press.current;
      press.current = undefined;
      if (!done) return;
      clickedField.current = done.element?.role === 'field';
      done.send(gestureOf(done, pointOf(event, screen), event.timeStamp, hasMouse));
    },
    onContextMenu: (event) => {
      event.preventDefault();
      const aim = aimOf({ from: pointOf(event, screen), element: boxOf(event, screen) }, screen);
      hand.click(hasMouse ? { action: 'right_click', ...aim } : { action: 'back' });
    },
    onWheel: (event) => {
      const { deltaX, deltaY } = event;
      const direction =
        Math.abs(deltaX) > Math.abs(deltaY) ? (deltaX > 0 ? 'right' : 'left') : deltaY > 0 ? 'down' : 'up';
      const point = pointOf(event, screen);
      const lists = screen.elements.filter(({ scrollable, bounds }) => scrollable && holds(bounds, point));
      hand.act?.({
        action: 'scroll',
        direction,
        index: lists.at(-1)?.index,
        ...(isOnlyPixels(screen) && point),
      });
    },
    onKeyDown: (event) => {
      if (event.key === 'Escape') event.currentTarget.blur();
      const action = takesKeys() ? actionOfKey(event) : undefined;
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      clickedField.current = true;
      setTyping(action.action !== 'enter');
      hand.queue(action);
    },
    onPaste: (event) => {
      const text = event.clipboardData.getData('text/plain');
      if (text && takesKeys()) hand.queue({ action: 'type', text });
    },
  };
}
