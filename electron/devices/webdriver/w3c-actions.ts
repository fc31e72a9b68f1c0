import type { Chord, Key, Modifier } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import { keyIn } from '../mouse';

/** One step of a pointer or of the keyboard, as the protocol writes it. */
export type InputStep = Record<string, string | number>;

export const move = ({ x, y }: Point, duration = 0): InputStep => ({
  type: 'pointerMove',
  origin: 'viewport',
  x,
  y,
  duration: Math.round(duration),
});
export const down = (button = 0): InputStep => ({ type: 'pointerDown', button });
export const up = (button = 0): InputStep => ({ type: 'pointerUp', button });
export const pause = (duration: number): InputStep => ({ type: 'pause', duration: Math.round(duration) });

/** The body of a request in which each list of steps is one pointer. */
export const pointerActions = (
  pointerType: 'touch' | 'mouse',
  ...pointers: InputStep[][]
): { actions: object[] } => ({
  actions: pointers.map((actions, at) => ({
    type: 'pointer',
    id: `${pointerType}${at}`,
    parameters: { pointerType },
    actions,
  })),
});

/** Presses each of the keys, while those in `held` are down. */
export function keyActions(keys: string[], held: string[] = []): object {
  const steps = (type: string, values: string[]): InputStep[] => values.map((value) => ({ type, value }));
  const presses = keys.flatMap((key) => [...steps('keyDown', [key]), ...steps('keyUp', [key])]);
  const actions = [...steps('keyDown', held), ...presses, ...steps('keyUp', held)];
  return { actions: [{ type: 'key', id: 'keyboard', actions }] };
}

const KEYS = {
  BACKSPACE: '\uE003',
  TAB: '\uE004',
  ENTER: '\uE006',
  NUMPAD_ENTER: '\uE007',
  ESCAPE: '\uE00C',
  SPACE: ' ',
  PAGE_UP: '\uE00E',
  PAGE_DOWN: '\uE00F',
  END: '\uE010',
  HOME: '\uE011',
  LINE_START: '\uE011',
  LEFT: '\uE012',
  UP: '\uE013',
  RIGHT: '\uE014',
  DOWN: '\uE015',
  INSERT: '\uE016',
  FORWARD_DELETE: '\uE017',
  COMMA: ',',
  PERIOD: '.',
  MINUS: '-',
  EQUALS: '=',
  SLASH: '/',
  ...Object.fromEntries(
    Array.from({ length: 12 }, (_, at) => [`F${at + 1}`, String.fromCharCode(0xe031 + at)]),
  ),
};
const MODIFIERS = { shift: '\uE008', ctrl: '\uE009', alt: '\uE00A', meta: '\uE03D' };

export const keyValue = (key: Key): string => keyIn(KEYS, key);

export const chordActions = ({ held, key }: Chord): object =>
  keyActions(
    [keyValue(key)],
    held.map((name) => MODIFIERS[name]),
  );

/** A click while keys are down. The keyboard and the mouse take their steps together, so each waits for the other. */
export function clickActions(point: Point, held: Modifier[]): object {
  const keys = (type: string): InputStep[] => held.map((name) => ({ type, value: MODIFIERS[name] }));
  const click = [move(point), down(), up()];
  const waitFor = (steps: unknown[]): InputStep[] => steps.map(() => pause(0));
  return {
    actions: [
      { type: 'key', id: 'keyboard', actions: [...keys('keyDown'), ...waitFor(click), ...keys('keyUp')] },
      ...pointerActions('mouse', [...waitFor(held), ...click]).actions,
    ],
  };
}

/** The protocol reads these characters as keys, and one of them could send a form. */
export function requirePlainText(text: string): void {
  if (/[\uE000-\uE05D]|[^\P{Cc}\n]/u.test(text))
    throw newError.TEXT_UNSUPPORTED(
      'The text contains a tab or a control character, which WebDriver would press as a key. Nothing was typed.',
      'Remove it, or press that key as a step of its own.',
    );
}

/** A new line is the Enter key, except in a field of several lines. */
export function requireOneLine(text: string): void {
  if (text.includes('\n'))
    throw newError.TEXT_UNSUPPORTED(
      'A new line would be typed as Enter, which may send the form. Nothing was typed.',
      'Type each line by itself, and press Enter between them.',
    );
}
