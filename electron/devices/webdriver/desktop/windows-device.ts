import path from 'node:path';
import type { Chord, Key, Modifier } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import { heightOf, type Point, widthOf } from '#shared/geometry';
import type { Screen } from '#shared/screen/model';
import type { Hover, Input, Mouse, Pointers } from '../../device';
import { keyIn } from '../../mouse';
import { activeText, rectOf } from '../elements';
import { textCapOf } from '../server';
import type { Session } from '../remote-session';
import { screenOfPlain } from '../source/plain-screen';
import { allIn, boundsOf } from '../source/xml';
import { NO_POINTERS } from '../touch-input';
import { WebDriverDevice } from '../webdriver-device';

/** Virtual-key codes. Those of letters and digits are their capitals' own. */
const KEYS: Partial<Record<string, number>> = {
  ...{ BACKSPACE: 0x08, TAB: 0x09, ENTER: 0x0d, NUMPAD_ENTER: 0x0d, ESCAPE: 0x1b, SPACE: 0x20 },
  ...{
    PAGE_UP: 0x21,
    PAGE_DOWN: 0x22,
    END: 0x23,
    HOME: 0x24,
    LINE_START: 0x24,
    INSERT: 0x2d,
    FORWARD_DELETE: 0x2e,
  },
  ...{
    LEFT: 0x25,
    UP: 0x26,
    RIGHT: 0x27,
    DOWN: 0x28,
    EQUALS: 0xbb,
    COMMA: 0xbc,
    MINUS: 0xbd,
    PERIOD: 0xbe,
    SLASH: 0xbf,
  },
};
const MODIFIERS = { shift: 0x10, ctrl: 0x11, alt: 0x12, meta: 0x5b };
const F1 = 0x70;
/** About three lines of text. */
const PIXELS_PER_WHEEL_CLICK = 60;

function codeOf(key: Key): number {
  const known = KEYS[key];
  if (known !== undefined) return known;
  const name = keyIn({}, key).toUpperCase();
  return name.length === 1 ? name.charCodeAt(0) : F1 + Number(name.slice(1)) - 1;
}

/** WinAppDriver's W3C actions have no mouse, so this uses the driver's own commands, which count from the screen's corner. */
class WindowsInput implements Input, Mouse, Hover {
  constructor(private readonly session: Session) {}

  async tap(point: Point, signal: AbortSignal): Promise<void> {
    await this.send('click', await this.onScreen(point, signal), signal);
  }

  async doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    await this.send('click', { ...(await this.onScreen(point, signal)), times: 2 }, signal);
  }

  async rightClick(point: Point, signal: AbortSignal): Promise<void> {
    await this.send('click', { ...(await this.onScreen(point, signal)), button: 'right' }, signal);
  }

  async moveTo(point: Point, signal: AbortSignal): Promise<void> {
    const { x, y } = await this.onScreen(point, signal);
    await this.send('hover', { startX: x, startY: y, endX: x, endY: y, durationMs: 0 }, signal);
  }

  async clickWith(point: Point, held: Modifier[], signal: AbortSignal): Promise<void> {
    const modifierKeys = held.map((name) => (name === 'meta' ? 'win' : name));
    await this.send('click', { ...(await this.onScreen(point, signal)), modifierKeys }, signal);
  }

  async drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    const { x, y } = await this.onScreen(from, signal);
    await this.send(
      'clickAndDrag',
      { startX: x, startY: y, endX: x + to.x - from.x, endY: y + to.y - from.y, durationMs },
      signal,
    );
  }

  async scroll(from: Point, to: Point, _: number, signal: AbortSignal): Promise<void> {
    const clicks = (pixels: number): number =>
      Math.sign(pixels) * Math.ceil(Math.abs(pixels) / PIXELS_PER_WHEEL_CLICK);
    const delta = from.y === to.y ? { deltaX: clicks(from.x - to.x) } : { deltaY: clicks(to.y - from.y) };
    await this.send('scroll', { ...(await this.onScreen(from, signal)), ...delta }, signal);
  }

  async pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    await this.send('keys', { actions: keys.map((key) => ({ virtualKeyCode: codeOf(key) })) }, signal);
  }

  async pressChord({ held, key }: Chord, signal: AbortSignal): Promise<void> {
    const hold = (down: boolean): object[] => held.map((name) => ({ virtualKeyCode: MODIFIERS[name], down }));
    await this.send(
      'keys',
      { actions: [...hold(true), { virtualKeyCode: codeOf(key) }, ...hold(false)] },
      signal,
    );
  }

  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    if (/[\u{10000}-\u{10ffff}]/u.test(text))
      throw newError.TEXT_UNSUPPORTED(
        'The Windows driver cannot type emoji. Nothing was typed.',
        'Leave them out.',
      );
    await this.send('keys', { actions: [{ text }] }, signal);
  }

  pointers(): Promise<Pointers> {
    return Promise.resolve(NO_POINTERS);
  }

  private async onScreen({ x, y }: Point, signal: AbortSignal): Promise<Point> {
    const [left, top] = await rectOf(this.session, 'window', signal);
    return { x: left + x, y: top + y };
  }

  private send(command: string, args: object, signal: AbortSignal): Promise<unknown> {
    return this.session.input('execute/sync', { script: `windows: ${command}`, args: [args] }, signal);
  }
}

/** One window of Windows, through Appium's Windows driver. Its source and its screenshot count from the window's corner. */
export class WindowsDevice extends WebDriverDevice {
  readonly description = 'an app on Windows';
  readonly readsSlowly = true;
  readonly input = new WindowsInput(this.session);
  readonly mouse = this.input;
  readonly hover = this.input;

  protected async readScreen(signal: AbortSignal): Promise<Screen> {
    const root = await this.source(signal);
    const app = path.win32.basename(
      textCapOf(this.session.caps, 'app') ?? root.attributes.ClassName ?? 'window',
    );
    // The source does not have a field's text, so the one that is typed into is asked for its own.
    const focused = allIn(root).find(
      ({ tag, attributes }) => /^(Edit|Document)$/.test(tag) && attributes.HasKeyboardFocus === 'True',
    );
    if (focused && focused.attributes.IsPassword !== 'True')
      focused.attributes.value = await activeText(this.session, signal);
    return screenOfPlain(root, app, { width: widthOf(boundsOf(root)), height: heightOf(boundsOf(root)) });
  }
}
