import type { LimitFunction } from 'p-limit';
import { isDeepStrictEqual } from 'node:util';
import type { DeviceAction } from '#shared/actions/catalogue';
import { poll } from '#shared/poll';
import type { Frame, Screen } from '#shared/screen/model';
import type { RunLog } from '../../runs/store/run-log';
import type { Reconnector } from '../reconnector';
import type { RunSignals } from '../run-signals';
import type { ScreenReader } from './screen-reader';

const POLL_INTERVAL_MS = 100;
/** For how long a screen that was seen to be on is taken to be on. */
const STAYS_ON_MS = 1000;

/** Replaces the screen of a single command that does not read it. */
export const NO_SCREEN: Screen = {
  app: '',
  window: '',
  width: 0,
  height: 0,
  rotation: 0,
  keyboard: [],
  elements: [],
  nodes: [],
};

export interface WaitOptions {
  timeoutMs: number;
  /** Whether toasts count as a part of the screen. */
  toasts?: boolean;
}

/** A run's latest recorded screen, and the ways to get a newer one: with the display on, and across disconnects. */
export class CurrentScreen {
  frame: Frame = { screen: NO_SCREEN };
  private readAt = 0;

  constructor(
    readonly reader: ScreenReader,
    private readonly reconnector: Reconnector,
    private readonly log: RunLog,
    private readonly signals: RunSignals,
  ) {}

  get ageMs(): number {
    return performance.now() - this.readAt;
  }

  async observe(ready?: (screen: Screen) => boolean): Promise<Frame> {
    const {
      reader,
      signals: { stop },
    } = this;
    const read = async (): Promise<Frame> =>
      reader.frameOf(await this.awake(() => reader.settled(stop, ready)), stop);
    return this.record(await this.reconnector.retry(read));
  }

  /** Reads until a screen is `wanted` or the timeout has passed, and records only the last one. */
  async waitFor(
    wanted: (screen: Screen) => boolean | Promise<boolean>,
    { timeoutMs, toasts }: WaitOptions,
    mutex: LimitFunction,
  ): Promise<Frame> {
    const {
      reader,
      reconnector,
      signals: { stop, interrupt },
    } = this;
    let tree = this.frame.screen;
    const read = async (): Promise<Screen> => {
      tree = await this.awake(() => reader.look(stop, tree));
      return toasts ? reader.withToasts(tree, stop) : tree;
    };
    // The mutex is free between two reads, so that a person who takes over need not wait for the timeout.
    const { value } = await poll(() => mutex(() => reconnector.retry(read)), {
      until: (screen) => interrupt.aborted || wanted(screen),
      timeoutMs,
      intervalMs: POLL_INTERVAL_MS,
      signal: stop,
    });
    const frame = isDeepStrictEqual(value, this.frame.screen)
      ? this.frame
      : await mutex(() => this.recordScreen(value));
    this.readAt = performance.now();
    interrupt.throwIfAborted();
    return frame;
  }

  async readToasts(): Promise<Frame> {
    const { screen } = this.frame;
    const withToasts = await this.reconnector.retry(() => this.reader.withToasts(screen, this.signals.stop));
    return withToasts === screen ? this.frame : this.recordScreen(withToasts);
  }

  /** Goes back to the frame on which an action was chosen, if that is not the latest one. */
  async use(frame: Frame): Promise<void> {
    if (frame.screen === this.frame.screen) return;
    this.reader.compareNextWith(frame);
    await this.record(frame);
  }

  /**
   * The screen to act on now. It often goes dark while a person decides. A key does not wake it, because it may be the
   * power key.
   */
  async forAction({ action }: DeviceAction, seen?: Screen): Promise<Screen> {
    const {
      reader,
      signals: { stop },
    } = this;
    if (action !== 'press' && reader.sawScreenOn())
      return this.awake(() => (seen ? reader.confirm(stop, seen) : reader.look(stop)));
    const waking = action === 'press' ? false : this.wake();
    if (seen) {
      const [wasAsleep, screen] = await Promise.all([waking, reader.confirm(stop, seen)]);
      if (!wasAsleep) return screen;
    }
    await waking;
    return reader.look(stop, seen);
  }

  async keepAwake(): Promise<void> {
    if (!this.reader.sawScreenOn(STAYS_ON_MS)) await this.wake();
  }

  async record(frame: Frame): Promise<Frame> {
    await this.log.recordFrame(frame);
    this.readAt = performance.now();
    return (this.frame = frame);
  }

  private async recordScreen(screen: Screen): Promise<Frame> {
    return this.record(await this.reconnector.retry(() => this.reader.frameOf(screen, this.signals.stop)));
  }

  /** Reads with the display on. A device whose tree proves that it is on is asked only when the tree does not. */
  private async awake(read: () => Promise<Screen>): Promise<Screen> {
    const { reader } = this;
    if (!reader.sawScreenOn()) return this.wake().then(read);
    const screen = await read();
    return reader.sawScreenOn() || !(await this.wake()) ? screen : reader.settled(this.signals.stop);
  }

  private async wake(): Promise<boolean> {
    return (await this.reader.device.display?.wake(this.signals.stop)) ?? false;
  }
}
