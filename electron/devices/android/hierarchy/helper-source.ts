import { sleep } from '#shared/abort';
import type { Backend } from '#shared/devices';
import { messageOf } from '#shared/errors';
import type { Screen } from '#shared/screen/model';
import { hasCode } from '../../../system/files';
import type { ReadOptions, ScreenRead } from '../../device';
import type { Shell } from '../adb/shell';
import { isAwake, isLocked, isSystemWindow } from '../features/display';
import type { HelperMode, Snapshot, SnapshotHelper } from '../helper/helper';
import { HelperError } from '../helper/protocol';
import { reachOf, screenOfDump } from './dump-parser';
import { clippedTo, type HelperWindows, readWindows, windowName } from './helper-windows';
import type { HierarchySource } from './source';
import { noWindow } from './uiautomator';
import { focusedWindow, type WindowManager } from './window-manager';

const ATTEMPTS = 3;
const RETRY_AFTER_MS = 150;
/** An app that is starting has no window behind its splash screen. */
const WINDOW_TIMEOUT_MS = 2000;
/** After two failures in a row the next source reads for this long, because each further try would make a step slower. */
const REST_AFTER_FAILURE_MS = 60_000;

/** Why the last read gave nothing. */
interface Failure {
  reason: string;
  isMissingWindow: boolean;
  /** When the helper is tried again, by `performance.now()`. */
  until: number;
  /** Set once another source has read the screen that it could not. */
  app?: string;
}

/** The snapshot helper, which reports all that a step needs without a query to the window manager. */
export class HelperSource implements HierarchySource {
  private failure?: Failure;
  private hasAdvised = false;

  constructor(
    private readonly shell: Shell,
    private readonly helper: SnapshotHelper,
    private readonly windowManager: WindowManager,
    private readonly notify: (text: string) => void,
  ) {}

  get route(): Partial<Backend> {
    const { state } = this.helper;
    if (state && 'problem' in state) return { fallback: state.problem.message, fix: state.problem.next };
    if (this.failure) return { fallback: this.failure.reason, fix: this.advice };
    return { name: state && `snapshot helper (${state.mode})` };
  }

  async connect(signal: AbortSignal, { installs = true }: ReadOptions = {}): Promise<void> {
    await this.helper.check(installs, signal);
  }

  async read(signal: AbortSignal, { installs = true }: ReadOptions = {}): Promise<ScreenRead | undefined> {
    const { failure } = this;
    if (failure && performance.now() < failure.until) return undefined;
    this.failure = undefined;
    const deadline = performance.now() + WINDOW_TIMEOUT_MS;
    for (let errors = 0; ;) {
      const mode = await this.helper.check(installs, signal);
      if (!mode) return undefined;
      const result = await this.readIn(mode, signal).catch(asHelperError);
      if (result && !(result instanceof HelperError)) return result;
      if (failure || (result ? ++errors === ATTEMPTS : performance.now() > deadline))
        return this.giveUp(result, failure);
      if (result) {
        this.helper.installation.forget();
        await this.helper.release();
      }
      await sleep(RETRY_AFTER_MS * (errors + 1), signal);
    }
  }

  /** Undefined if it gives no app window. */
  async readIn(mode: HelperMode, signal: AbortSignal): Promise<ScreenRead | undefined> {
    const snapshot = await this.helper.snapshot(mode, signal);
    const answeredAt = performance.now();
    const windows = await readWindows(snapshot);
    const hasWindow = windows.nodes.length > 0;
    if (!hasWindow && (await isAwake(this.shell, signal))) return undefined;
    const screen = await this.screenOf(snapshot, windows, signal);
    if (!hasWindow) return { screen: { ...screen, unreadable: noWindow().problem }, idleMs: 0 };
    return { screen, idleMs: snapshot.idleMs, answeredAt, provesAwake: !isSystemWindow(screen.app) };
  }

  /** Is told what the next source has read in its place. */
  replacedBy({ app, unreadable }: Screen): void {
    const { failure } = this;
    if (!failure) return;
    if (!unreadable && !this.hasAdvised) {
      this.hasAdvised = true;
      this.notify(
        `${failure.reason} ${this.shell.serial} is read by a slower method for now. ${this.advice}`,
      );
    }
    failure.app ??= app;
    // The failure concerns one app. If no source can read the screen, the helper is not the cause.
    if (unreadable || (failure.isMissingWindow && failure.app !== app)) this.failure = undefined;
  }

  private get advice(): string {
    return this.failure?.isMissingWindow
      ? 'The helper is used again in the next app.'
      : 'Close Appium, Maestro or any other automation session on this device.';
  }

  private async giveUp(error: HelperError | undefined, earlier: Failure | undefined): Promise<undefined> {
    const reason = error
      ? `The snapshot helper failed (${error.message}).`
      : 'The snapshot helper gave no app window.';
    const until = earlier ? performance.now() + REST_AFTER_FAILURE_MS : 0;
    this.failure = { reason, isMissingWindow: !error, until };
    await this.helper.release();
    return undefined;
  }

  private async screenOf(
    { headers }: Snapshot,
    windows: HelperWindows,
    signal: AbortSignal,
  ): Promise<Screen> {
    const { shell, windowManager } = this;
    const { app, keyboard, statusBar, truncated } = windows;
    const sizeKey = headers.displayWidth && `${headers.displayWidth}x${headers.displayHeight ?? ''}`;
    // Only the window manager distinguishes a crash dialog or the lock screen from other system windows.
    const [{ rotation, size }, focus, locked] = await Promise.all([
      windowManager.geometry(sizeKey, signal),
      app === 'android' ? focusedWindow(shell, signal) : undefined,
      isSystemWindow(app) && isLocked(shell, signal),
    ]);
    const [width, height] = size ?? reachOf(windows.nodes);
    const nodes = clippedTo(windows.nodes, [0, 0, width, height]);
    return screenOfDump(
      { nodes, rotation, width, height },
      {
        app,
        window: focus ?? windowName(app, nodes),
        keyboard,
        ...(statusBar && { statusBar }),
        ...(truncated && { truncated }),
        ...(locked && { locked }),
      },
    );
  }
}

function asHelperError(error: unknown): HelperError {
  if (error instanceof HelperError) return error;
  if (hasCode(error, 'DEVICE_TIMEOUT')) return new HelperError(messageOf(error));
  throw error;
}
