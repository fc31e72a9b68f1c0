import type { Chord, Key } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import type { Input, Pointers, TouchScreen, Track } from '../device';
import {
  chordActions,
  down,
  type InputStep,
  keyActions,
  keyValue,
  move,
  pause,
  pointerActions,
  up,
} from './w3c-actions';
import type { Session } from './remote-session';

/** Appium removes a pause of no length, and the touch is then too short for some controls. */
const TAP_MS = 50;
const DRAG_HOLD_MS = 700;
/** A finger that rests before it lifts does not fling the list. */
const REST_MS = 150;

/** For a driver that takes a gesture only whole. Composites reach it through `gesture`. */
export const NO_POINTERS: Pointers = {
  most: 0,
  send: () => Promise.reject(newError.NOT_SUPPORTED('This driver takes a gesture only whole.')),
  release: () => Promise.resolve(),
};

/** Touches and keys as W3C actions. `scaleOf` gives the pixels in one of the driver's units. */
export class TouchInput implements Input, TouchScreen {
  constructor(
    protected readonly session: Session,
    protected readonly scaleOf: (signal: AbortSignal) => Promise<number> = () => Promise.resolve(1),
  ) {}

  tap(point: Point, signal: AbortSignal): Promise<void> {
    return this.touch([[move(point), down(), pause(TAP_MS), up()]], signal);
  }

  doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    const tap = [down(), pause(TAP_MS), up()];
    return this.touch([[move(point), ...tap, pause(TAP_MS * 2), ...tap]], signal);
  }

  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    const isStill = from.x === to.x && from.y === to.y;
    return this.touch(
      [[move(from), down(), isStill ? pause(durationMs) : move(to, durationMs), up()]],
      signal,
    );
  }

  drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    const holdMs = Math.min(DRAG_HOLD_MS, durationMs / 2);
    return this.touch(
      [[move(from), down(), pause(holdMs), move(to, durationMs - holdMs), pause(REST_MS), up()]],
      signal,
    );
  }

  scroll(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.touch([[move(from), down(), move(to, durationMs), pause(REST_MS), up()]], signal);
  }

  pointers(): Promise<Pointers> {
    return Promise.resolve(NO_POINTERS);
  }

  async gesture(tracks: Track[], signal: AbortSignal): Promise<boolean> {
    const stepsOf = (track: Track): InputStep[] => [
      ...track.flatMap((sample, at) =>
        at === 0 ? [move(sample), down()] : [move(sample, sample.offsetMs - (track[at - 1]?.offsetMs ?? 0))],
      ),
      up(),
    ];
    await this.touch(tracks.map(stepsOf), signal);
    return true;
  }

  async pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    await this.session.input('actions', keyActions(keys.map(keyValue)), signal);
  }

  async pressChord(chord: Chord, signal: AbortSignal): Promise<void> {
    await this.session.input('actions', chordActions(chord), signal);
  }

  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    await this.session.input('actions', keyActions(Array.from(text)), signal);
  }

  protected async touch(fingers: InputStep[][], signal: AbortSignal): Promise<void> {
    const scale = await this.scaleOf(signal);
    const inUnits = (step: InputStep): InputStep =>
      'x' in step
        ? { ...step, x: Math.floor(Number(step.x) / scale), y: Math.floor(Number(step.y) / scale) }
        : step;
    await this.session.input(
      'actions',
      pointerActions('touch', ...fingers.map((steps) => steps.map(inUnits))),
      signal,
    );
  }
}
