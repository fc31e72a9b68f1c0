import { androidCodeOf } from '#shared/actions/android-keys';
import type { Chord, Key } from '#shared/actions/keys';
import type { Backend } from '#shared/devices';
import { newError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import type { Input, Pointers, TouchScreen, Track } from '../../device';
import type { Root } from '../adb/root';
import type { SnapshotHelper } from '../helper/helper';
import { HelperInput } from '../helper/input';
import type { Control } from '../scrcpy/control';
import { ScrcpyInput } from '../scrcpy/input';
import type { Scrcpy } from '../scrcpy/scrcpy';
import type { Injector } from './injector';
import { injectionRefused, ShellInput } from './shell-input';

/** Touches and keys go over scrcpy's control socket, else through the snapshot helper's session, else through `input`. */
export class AndroidInput implements Input, TouchScreen {
  private readonly fallback: ShellInput;
  private needsRoot = false;
  /** The sockets that took input which nothing has confirmed yet. */
  readonly unconfirmed = new Set<Control>();

  constructor(
    private readonly scrcpy: () => Scrcpy,
    private readonly helper: () => SnapshotHelper,
    private readonly root: Root,
  ) {
    this.fallback = new ShellInput(root);
  }

  get route(): Backend {
    const { problem, current } = this.scrcpy();
    const name = this.helper().mode === 'session' && !this.needsRoot ? 'snapshot helper' : 'input';
    if (problem) return { name, fallback: problem.message, fix: problem.next };
    if (this.needsRoot)
      return { name: 'input', fallback: 'Its profile requires root, which scrcpy does not have.' };
    if (!current?.refusesInput) return { name: 'scrcpy' };
    const { message, next } = injectionRefused();
    return { name: 'input', fallback: message, fix: next };
  }

  /** The socket to send input over, if there is one that Android lets through. */
  async choose(signal: AbortSignal): Promise<Control | undefined> {
    const control = await this.scrcpy().control(signal);
    this.needsRoot = (await this.root.deviceMode()) === 'required';
    return this.needsRoot || control?.refusesInput ? undefined : control;
  }

  confirm(): void {
    const sockets = [...this.unconfirmed];
    this.unconfirmed.clear();
    if (sockets.some(({ refusesInput }) => refusesInput)) throw injectionRefused();
    if (sockets.every(({ isOpen }) => isOpen)) return;
    throw newError.ACTION_INTERRUPTED(
      'scrcpy stopped during this action, which may or may not have reached the device.',
      'It was not sent again. Look at the screen to see what arrived.',
    );
  }

  tap(point: Point, signal: AbortSignal): Promise<void> {
    return this.send(
      (input) => input.tap(point, signal),
      signal,
      (helper) => helper.tap(point, signal),
    );
  }

  doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    return this.send((input) => input.doubleTap(point, signal), signal);
  }

  drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.send((input) => input.drag(from, to, durationMs, signal), signal);
  }

  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.send((input) => input.swipe(from, to, durationMs, signal), signal);
  }

  pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    const codes = keys.map(androidCodeOf);
    const [only = 0] = codes;
    const byHelper = (helper: HelperInput): Promise<boolean> => helper.pressKey(only, signal);
    return this.send(
      (input) => input.pressKeys(codes, signal),
      signal,
      codes.length === 1 ? byHelper : undefined,
    );
  }

  pressChord(chord: Chord, signal: AbortSignal): Promise<void> {
    return this.send((input) => input.pressChord(chord, signal), signal);
  }

  scroll(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.swipe(from, to, durationMs, signal);
  }

  /** A refusal to inject shows only afterwards, in `confirm`: a gesture cannot wait for it half-way. */
  async pointers(signal: AbortSignal): Promise<Pointers> {
    const control = await this.choose(signal);
    if (!control) return this.fallback.fingers;
    this.unconfirmed.add(control);
    return new ScrcpyInput(control).fingers;
  }

  gesture(tracks: Track[], signal: AbortSignal): Promise<boolean> {
    return new HelperInput(this.helper()).gesture(tracks, signal);
  }

  typeKeys(text: string, signal: AbortSignal): Promise<void> {
    return this.send((input) => input.typeKeys(text, signal), signal);
  }

  private async send(
    work: (input: Injector) => Promise<void>,
    signal: AbortSignal,
    byHelper?: (helper: HelperInput) => Promise<boolean>,
  ): Promise<void> {
    const control = await this.choose(signal);
    if (!control) {
      const isSent = !this.needsRoot && (await byHelper?.(new HelperInput(this.helper())));
      return isSent ? undefined : work(this.fallback);
    }
    const isFirst = !control.hasTakenInput;
    await work(new ScrcpyInput(control));
    // The permission does not change, so only the first input waits for a refusal. Refused input has no effect.
    if (isFirst && !(await control.tookInput(signal))) return work(this.fallback);
    this.unconfirmed.add(control);
  }
}
