import {
  type AndroidKeyCode,
  AndroidKeyEventAction,
  AndroidKeyEventMeta,
  AndroidMotionEventAction,
  ScrcpyPointerId,
} from '@yume-chan/scrcpy';
import { sleep } from '#shared/abort';
import { androidCodeOf } from '#shared/actions/android-keys';
import { MAX_POINTERS } from '#shared/actions/composite';
import type { Chord } from '#shared/actions/keys';
import type { Point } from '#shared/geometry';
import { slices } from '#shared/streams';
import type { Pointers } from '../../device';
import { pointAlong } from '../../mouse';
import type { Injector } from '../input/injector';
import type { Control } from './control';

const { Down, Move, Up, Cancel } = AndroidMotionEventAction;
const MOVE_EVERY_MS = 16;
// Android counts two taps as a double tap if they are 40 to 300 ms apart, and a hold from 400 or 500 ms.
const BETWEEN_TAPS_MS = 100;
const HOLD_MS = 600;
const MAX_TEXT_MESSAGE_LENGTH = 300;
const Meta = AndroidKeyEventMeta;
const META_STATES = {
  ctrl: Meta.Ctrl | Meta.CtrlLeft,
  shift: Meta.Shift | Meta.ShiftLeft,
  alt: Meta.Alt | Meta.AltLeft,
  meta: Meta.Meta | Meta.MetaLeft,
};

/** Touches and keys over the control socket. */
export class ScrcpyInput implements Injector {
  /** The server itself distinguishes the second finger's events from the first's. */
  readonly fingers: Pointers = {
    most: MAX_POINTERS,
    send: (event, pointer, point, signal) =>
      this.control.send(
        this.touch({ down: Down, move: Move, up: Up }[event], point, BigInt(pointer)),
        signal,
      ),
    // After a cancel the app gets no more of the gesture, but the server releases a pointer only on an up event.
    release: async (down) => {
      const fingers = [...down].map(([pointer, point]) => [point, BigInt(pointer)] as const);
      const messages = [
        ...fingers.slice(0, 1).map((finger) => this.touch(Cancel, ...finger)),
        ...fingers.map((finger) => this.touch(Up, ...finger)),
      ];
      if (this.control.isOpen)
        await this.control.send(Buffer.concat(messages), new AbortController().signal).catch(() => undefined);
    },
  };

  constructor(private readonly control: Control) {}

  tap(point: Point, signal: AbortSignal): Promise<void> {
    return this.control.send(Buffer.concat([this.touch(Down, point), this.touch(Up, point)]), signal);
  }

  async doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    await this.tap(point, signal);
    await sleep(BETWEEN_TAPS_MS, signal);
    await this.tap(point, signal);
  }

  drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.stroke([from, to], HOLD_MS, durationMs - HOLD_MS, signal);
  }

  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.stroke([from, to], 0, durationMs, signal);
  }

  pressKeys(codes: number[], signal: AbortSignal): Promise<void> {
    return this.control.send(
      Buffer.concat(codes.flatMap((code) => this.key(code as AndroidKeyCode))),
      signal,
    );
  }

  pressChord({ held, key }: Chord, signal: AbortSignal): Promise<void> {
    const code = androidCodeOf(key);
    const state = held.reduce<number>((all, name) => all | META_STATES[name], 0) as AndroidKeyEventMeta;
    return this.control.send(Buffer.concat(this.key(code as AndroidKeyCode, state)), signal);
  }

  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    for (const piece of slices(text, MAX_TEXT_MESSAGE_LENGTH))
      await this.control.send(this.control.messages.injectText(piece), signal);
  }

  private async stroke(
    [from, to]: [Point, Point],
    holdMs: number,
    moveMs: number,
    signal: AbortSignal,
  ): Promise<void> {
    const { control } = this;
    await control.send(this.touch(Down, from), signal);
    try {
      if (holdMs > 0) await sleep(holdMs, signal);
      const started = performance.now();
      for (let share = 0; share < 1;) {
        await sleep(MOVE_EVERY_MS, signal);
        share = Math.min(1, (performance.now() - started) / Math.max(1, moveMs));
        await control.send(this.touch(Move, pointAlong(from, to, share)), signal);
      }
      await control.send(this.touch(Up, to), signal);
    } catch (error) {
      // The finger must come off after Stop too, and lifting it would count as a tap.
      void this.fingers.release(new Map([[Number(ScrcpyPointerId.Finger), from]]));
      throw error;
    }
  }

  private touch(
    action: AndroidMotionEventAction,
    { x, y }: Point,
    pointerId: bigint = ScrcpyPointerId.Finger,
  ): Uint8Array {
    return this.control.messages.injectTouch({
      action,
      pointerId,
      pointerX: Math.round(x),
      pointerY: Math.round(y),
      // A server with no video ignores the size.
      videoWidth: 0,
      videoHeight: 0,
      pressure: action === Up ? 0 : 1,
      actionButton: 0,
      buttons: 0,
    });
  }

  private key(
    keyCode: AndroidKeyCode,
    metaState: AndroidKeyEventMeta = AndroidKeyEventMeta.None,
  ): Uint8Array[] {
    return [AndroidKeyEventAction.Down, AndroidKeyEventAction.Up].map((action) =>
      this.control.messages.injectKeyCode({ action, keyCode, repeat: 0, metaState }),
    );
  }
}
