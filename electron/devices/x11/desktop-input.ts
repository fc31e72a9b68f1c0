import { abortable } from '#shared/abort';
import type { Chord, Key, Modifier } from '#shared/actions/keys';
import type { Point } from '#shared/geometry';
import { slices } from '#shared/streams';
import type { Hover, Input, Mouse, Pointers } from '../device';
import { keyIn, MouseInput } from '../mouse';
import type { Programs } from './programs';

const KEYSYMS = {
  ENTER: 'Return',
  NUMPAD_ENTER: 'KP_Enter',
  TAB: 'Tab',
  SPACE: 'space',
  ESCAPE: 'Escape',
  BACKSPACE: 'BackSpace',
  FORWARD_DELETE: 'Delete',
  INSERT: 'Insert',
  UP: 'Up',
  DOWN: 'Down',
  LEFT: 'Left',
  RIGHT: 'Right',
  PAGE_UP: 'Prior',
  PAGE_DOWN: 'Next',
  HOME: 'Home',
  LINE_START: 'Home',
  END: 'End',
  COMMA: 'comma',
  PERIOD: 'period',
  MINUS: 'minus',
  EQUALS: 'equal',
  PLUS: 'plus',
  SLASH: 'slash',
  MENU: 'Menu',
  CUT: 'ctrl+x',
  COPY: 'ctrl+c',
  PASTE: 'ctrl+v',
};
const MODIFIERS = { ctrl: 'ctrl', shift: 'shift', alt: 'alt', meta: 'super' };
const [LEFT, RIGHT] = [1, 3];
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
const PIXELS_PER_NOTCH = 60;
/** Short pieces keep a stopped run from typing on. */
const KEYS_AT_ONCE = 16;
// xdotool maps a spare key to a character that the layout lacks. A program must read that key before the next.
const BETWEEN_FOREIGN_KEYS_MS = 100;

/** As a line of xdotool's script. X reads a remapped key's letter as lower case unless Shift is down. */
function foreignKey(character: string): string {
  const keysym = `U${(character.codePointAt(0) ?? 0).toString(16).padStart(4, '0')}`;
  return `key --delay ${BETWEEN_FOREIGN_KEYS_MS} ${character === character.toLowerCase() ? '' : 'shift+'}${keysym}\n`;
}

/** The mouse and the keyboard, through xdotool and so the XTEST extension. */
export class DesktopInput extends MouseInput implements Input, Mouse, Hover {
  /** When input last arrived, by `performance.now()`. */
  sentAt = 0;
  /** The command that was last given, which Stop does not wait for. */
  private underWay: Promise<unknown> = Promise.resolve();

  protected readonly button: Pointers = {
    most: 1,
    send: (event, _, point, signal) =>
      this.at(point, event === 'move' ? [] : [`mouse${event}`, LEFT], signal),
    release: async () => {
      await this.underWay;
      await this.run(['mouseup', LEFT], new AbortController().signal).catch(() => undefined);
    },
  };

  constructor(private readonly programs: Programs) {
    super();
  }

  tap(point: Point, signal: AbortSignal): Promise<void> {
    return this.at(point, ['click', '--delay', 0, LEFT], signal);
  }

  doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    return this.at(point, ['click', '--repeat', 2, '--delay', 60, LEFT], signal);
  }

  rightClick(point: Point, signal: AbortSignal): Promise<void> {
    return this.at(point, ['click', '--delay', 0, RIGHT], signal);
  }

  moveTo(point: Point, signal: AbortSignal): Promise<void> {
    return this.at(point, [], signal);
  }

  clickWith(point: Point, held: Modifier[], signal: AbortSignal): Promise<void> {
    const keys = (command: string): string[] => held.flatMap((name) => [command, MODIFIERS[name]]);
    return this.at(point, [...keys('keydown'), 'click', '--delay', 0, LEFT, ...keys('keyup')], signal);
  }

  scroll(from: Point, to: Point, _: number, signal: AbortSignal): Promise<void> {
    const [across, down] = [from.x - to.x, from.y - to.y];
    const button = across === 0 ? WHEEL[down > 0 ? 'down' : 'up'] : WHEEL[across > 0 ? 'right' : 'left'];
    const notches = Math.ceil(Math.abs(across + down) / PIXELS_PER_NOTCH);
    return this.at(from, ['click', '--repeat', notches, '--delay', 10, button], signal);
  }

  async pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    const keysyms = keys.map((key) => keyIn(KEYSYMS, key));
    for (const some of slices(keysyms, KEYS_AT_ONCE)) await this.run(['key', ...some], signal);
  }

  async pressChord({ held, key }: Chord, signal: AbortSignal): Promise<void> {
    await this.run(['key', [...held.map((name) => MODIFIERS[name]), keyIn(KEYSYMS, key)].join('+')], signal);
  }

  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    for (const piece of text.match(new RegExp(`[ -~]{1,${KEYS_AT_ONCE}}|[^]`, 'gu')) ?? []) {
      if (/^[ -~]/.test(piece)) await this.run(['type', '--file', '-'], signal, piece);
      else await this.run(['-'], signal, foreignKey(piece));
    }
  }

  private at({ x, y }: Point, then: (string | number)[], signal: AbortSignal): Promise<void> {
    return this.run(['mousemove', x, y, ...then], signal);
  }

  /** Stop does not kill xdotool, which could leave a key down. Each call is only a moment's work. */
  private async run(args: (string | number)[], signal: AbortSignal, input?: string): Promise<void> {
    signal.throwIfAborted();
    const work = this.programs.run('xdotool', args, { input });
    this.underWay = work.catch(() => undefined);
    await abortable(work, signal);
    this.sentAt = performance.now();
  }
}
