import type { Chord, Key, Modifier } from '#shared/actions/keys';
import type { Bounds, Point } from '#shared/geometry';
import { choiceAt, covered, listPopup, type NativePopup, pressOnPopup } from '../../browser/native-popups';
import { DATE_TYPES, isIsoDate } from '../../browser/dates';
import type { Hover, Input, Mouse, Pointers } from '../../device';
import { MouseInput, pointAlong } from '../../mouse';
import {
  chordActions,
  clickActions,
  down,
  type InputStep,
  keyActions,
  keyValue,
  move,
  pointerActions,
  up,
} from '../w3c-actions';
import { unless } from '../client';
import { textCapOf } from '../server';
import type { Session } from '../remote-session';
import type { OtherFrames } from './other-frames';

const DRAG_STEPS = 12;
const RELEASE_TIMEOUT_MS = 3000;
/** Returns whether a field for dates has the focus. The keys that it takes depend on the browser's language. */
const SET_DATE = `const field = document.activeElement;
  if (!${JSON.stringify(DATE_TYPES)}.includes(field?.type) || field.readOnly) return false;
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(field, arguments[0]);
  for (const name of ['input', 'change']) field.dispatchEvent(new Event(name, { bubbles: true }));
  return true;`;

/** What the input needs of the page that was read last. */
export interface PageState {
  popup?: NativePopup;
  scale: number;
  bounds: Bounds;
  frames: Pick<OtherFrames, 'left'>;
}

/** A mouse and a keyboard, as W3C actions. */
export class WebInput extends MouseInput implements Input, Mouse, Hover {
  protected readonly button: Pointers = {
    most: 1,
    send: (event, _, point, signal) =>
      this.point(point, { down: [down()], move: [], up: [up()] }[event], signal),
    release: async () => {
      await this.session
        .ifOpen('DELETE', 'actions', undefined, AbortSignal.timeout(RELEASE_TIMEOUT_MS))
        .catch(() => undefined);
    },
  };

  constructor(
    private readonly session: Session,
    private readonly page: PageState,
  ) {
    super();
  }

  async tap(point: Point, signal: AbortSignal): Promise<void> {
    const { page } = this;
    const { popup } = page;
    signal.throwIfAborted();
    if (popup) {
      const choice = choiceAt(point, popup, page.bounds);
      if (choice ?? popup.kind === 'list') await this.close(choice?.take ?? popup.dismiss);
      return;
    }
    const evaluate = (expression: string): Promise<unknown> =>
      this.session.input('execute/sync', { script: `return ${expression}`, args: [] }, signal);
    await page.frames.left;
    page.popup = await listPopup(evaluate, this.inCssPixels(point));
    if (!page.popup) await this.point(point, [down(), up()], signal);
  }

  doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    return this.point(point, [down(), up(), down(), up()], signal);
  }

  rightClick(point: Point, signal: AbortSignal): Promise<void> {
    return this.point(point, [down(2), up(2)], signal);
  }

  moveTo(point: Point, signal: AbortSignal): Promise<void> {
    return this.point(point, [], signal);
  }

  clickWith(point: Point, held: Modifier[], signal: AbortSignal): Promise<void> {
    return this.perform(clickActions(this.inCssPixels(point), this.onThisSystem(held)), signal);
  }

  /** A driver ends the browser's own drag and drop with its request, so the whole drag is sent as one. */
  override async drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    const moves = Array.from({ length: DRAG_STEPS }, (_, step) =>
      move(this.inCssPixels(pointAlong(from, to, (step + 1) / DRAG_STEPS)), durationMs / DRAG_STEPS),
    );
    await this.point(from, [down(), ...moves, up()], signal);
  }

  scroll(from: Point, to: Point, _: number, signal: AbortSignal): Promise<void> {
    const [start, end] = [this.inCssPixels(from), this.inCssPixels(to)];
    const turn = {
      type: 'scroll',
      origin: 'viewport',
      ...start,
      deltaX: start.x - end.x,
      deltaY: start.y - end.y,
    };
    return this.perform({ actions: [{ type: 'wheel', id: 'wheel', actions: [turn] }] }, signal);
  }

  async pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    const { popup } = this.page;
    if (popup) for (const key of keys) await pressOnPopup(key, popup, (answer) => this.close(answer));
    else if (keys.every((key) => key === 'BACK'))
      for (let left = keys.length; left > 0; left--) await this.session.input('back', {}, signal);
    // On a Mac, End scrolls the page.
    else if (keys[0] === 'END' && this.isMac) {
      await this.pressChord({ held: ['meta'], key: 'RIGHT' }, signal);
      if (keys.length > 1) await this.pressKeys(keys.slice(1), signal);
    } else await this.perform(keyActions(keys.map(keyValue)), signal);
  }

  pressChord({ held, key }: Chord, signal: AbortSignal): Promise<void> {
    return this.perform(chordActions({ held: this.onThisSystem(held), key }), signal);
  }

  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    const { popup } = this.page;
    signal.throwIfAborted();
    if (popup?.text !== undefined) return void (popup.text += text);
    if (
      !popup &&
      isIsoDate(text) &&
      (await this.session.input('execute/sync', { script: SET_DATE, args: [text] }, signal))
    )
      return;
    await this.perform(
      keyActions(Array.from(text, (character) => (character === '\n' ? keyValue('ENTER') : character))),
      signal,
    );
  }

  private get isMac(): boolean {
    return /mac|os x/i.test(textCapOf(this.session.caps, 'platformName') ?? '');
  }

  /** Flows are shared between systems, so ctrl is the key that shortcuts use on the browser's own. */
  private onThisSystem(held: Modifier[]): Modifier[] {
    return held.map((name) => (name === 'ctrl' && this.isMac ? 'meta' : name));
  }

  private inCssPixels({ x, y }: Point): Point {
    return { x: Math.floor(x / this.page.scale), y: Math.floor(y / this.page.scale) };
  }

  private point(point: Point, steps: InputStep[], signal: AbortSignal): Promise<void> {
    return this.perform(pointerActions('mouse', [move(this.inCssPixels(point)), ...steps]), signal);
  }

  private async perform(actions: object, signal: AbortSignal): Promise<void> {
    if (this.page.popup) throw covered();
    await this.page.frames.left;
    // The action itself may open a dialog, or close its tab.
    await this.session
      .input('actions', actions, signal)
      .catch(unless('unexpected alert open', 'no such window'));
  }

  private async close(answer: () => Promise<unknown>): Promise<void> {
    this.page.popup = undefined;
    await answer();
  }
}
