import { abortable } from '#shared/abort';
import { newError, TapwardenError } from '#shared/errors';
import { fingerprint } from '#shared/screen/current';
import type { Frame, Screen } from '#shared/screen/model';
import type { Device, ScreenRead } from '../../devices/device';
import { changedShare, isBlack } from '../../images/operations';
import { maskImage, maskScreen, unmasked } from '../../masking/screens';
import type { Secrets } from '../../storage/secrets';
import { nextTurn } from '../../system/next-turn';
import { type PendingScreenshot, ScreenshotPrefetcher } from './screenshot-prefetcher';
import { QUIET_MS, settle, type SettledScreen } from './settle';
import { alike, readWhenStill, unlessNoScreenshot } from './still-read';
import { addToasts } from './toasts';

// A cursor or a ripple changes far less than this, and another page of text more.
const NEW_PAGE_SHARE = 0.03;
// A read that waits for quiet by itself does not say when the quiet begins, so the last read's timing is used.
const [FIRST_PREFETCH_MS, THEN_EVERY_MS] = [1200, 400];
const PREFETCH_MARGIN_MS = 30;
/** A screenshot is grabbed early in the time that it takes, and the rest is encoding. */
const SHARE_BEFORE_GRAB = 0.25;
/** A slow reading that is younger than this, and than a screenshot takes, is as new as a screenshot would be. */
const FRESH_READING_MS = 250;
/** A black PNG is far smaller than this many bytes a pixel, so a larger one need not be decoded. */
const MAX_BLACK_BYTES_PER_PIXEL = 0.01;
const LARGE_TREE_NODES = 1000;
const COSTLY_READ_MS = 800;

export type FrameListener = (frame: Frame, device: Device) => void;

interface ScreenReaderOptions {
  /** False skips screenshots that nobody would look at. */
  screenshots?: boolean;
  /** Whether the next action may follow at once. Where a person sets the pace, it does not. */
  capturesEarly?: () => boolean;
  onFrame?: FrameListener;
  /** Called for every screen that is read, settled or not. */
  onScreen?: (screen: Screen) => void;
}

interface CachedFrame {
  frame: Frame;
  /** The unmasked screenshot, if it was taken while the tree was known to be current. */
  rawPng?: Uint8Array;
}

/** Every screen and screenshot of a device is read here, and masked before anything else sees it. */
export class ScreenReader {
  private readonly prefetcher: ScreenshotPrefetcher;
  private last?: CachedFrame;
  private rest?: SettledScreen;
  /** Fixed for one settling, so that a screenshot is judged by the time for which it was scheduled. */
  private beforeGrabMs = 0;
  private lastPlanningMs = 0;
  private lastRead?: ScreenRead & { ms: number; endedAt: number; png?: Uint8Array };

  constructor(
    readonly device: Device,
    readonly secrets: Secrets,
    private readonly options: ScreenReaderOptions = {},
  ) {
    this.prefetcher = new ScreenshotPrefetcher(device.capture);
  }

  /** For a frame that another reader has read. */
  compareNextWith(frame: Frame): void {
    this.last = { frame };
  }

  /** Whether the last reading, if it is at most this old, showed that the screen is on. */
  sawScreenOn(withinMs = Infinity): boolean {
    return this.lastRead?.provesAwake === true && performance.now() - this.lastRead.endedAt <= withinMs;
  }

  /** Its screenshot is taken meanwhile, timed to arrive with the last reading. */
  async settled(signal: AbortSignal, ready?: (screen: Screen) => boolean): Promise<Screen> {
    const { prefetcher } = this;
    const onQuiet = (rest: SettledScreen, knownAt: number): void => {
      const from = this.earliestScreenshot(rest);
      if (this.options.screenshots !== false && !this.device.readsSlowly && !prefetcher.dropBefore(from))
        prefetcher.schedule(Math.max(from, knownAt - prefetcher.costMs - PREFETCH_MARGIN_MS), signal);
    };
    prefetcher.clear();
    this.beforeGrabMs = prefetcher.costMs * SHARE_BEFORE_GRAB;
    this.rest = await settle(this.read, signal, { ready, onQuiet }).finally(() =>
      prefetcher.cancelScheduled(),
    );
    return this.rest.screen;
  }

  /** The screen to act on. One reading is enough if it shows nothing new since the settled screen `seen`. */
  async look(signal: AbortSignal, seen?: Screen): Promise<Screen> {
    if (!seen) return this.settled(signal);
    this.prefetcher.clear();
    const { screen, idleMs } = await this.read(signal);
    this.rest = idleMs > 0 ? { screen, since: performance.now() - idleMs } : undefined;
    const atRest = idleMs > 0 || screen.unreadable || fingerprint(screen) === fingerprint(seen);
    return atRest ? screen : this.settled(signal);
  }

  /** Like `look`, but where a tree is costly, the same window with the same pixels has the same tree. */
  async confirm(signal: AbortSignal, seen: Screen): Promise<Screen> {
    if (this.isFresh(seen)) return seen;
    const rawPng = this.rawPngOf(seen);
    if (!rawPng) return this.look(signal, seen);
    // One that is still on its way will be no older on arrival than one that is asked for now.
    const shot = this.prefetcher.claim(({ isDone }) => !isDone) ?? this.prefetcher.take(signal);
    const [image, hasLostFocus, isHidden] = await Promise.all([
      shot.png.catch(unlessNoScreenshot),
      this.device.display?.hasLostFocus(seen, signal),
      // A window that blocks screenshots is black, whatever it shows.
      isBlack(rawPng, seen),
    ]);
    const isSame =
      image && !hasLostFocus && !isHidden && (await abortable(alike(seen, rawPng, image), signal));
    return isSame ? seen : this.look(signal, seen);
  }

  /** Has the screenshot for `confirm` on its way by the time that the planner is expected to answer. */
  async whilePlanning<Result>(
    seen: Screen,
    signal: AbortSignal,
    plan: () => Promise<Result>,
  ): Promise<Result> {
    const { prefetcher, lastPlanningMs } = this;
    const started = performance.now();
    const prefetches = this.rawPngOf(seen) && lastPlanningMs >= FRESH_READING_MS / 2;
    if (prefetches) prefetcher.schedule(started + lastPlanningMs - prefetcher.costMs * 0.7, signal);
    return plan().finally(() => {
      this.lastPlanningMs = performance.now() - started;
      if (prefetches) prefetcher.cancelScheduled();
    });
  }

  /** The screen with the toasts that are showing now. It costs a request to the device, so only assertions ask. */
  async withToasts(screen: Screen, signal: AbortSignal): Promise<Screen> {
    const toasts = (await this.device.toasts?.(signal)) ?? [];
    return toasts.length === 0 ? screen : maskScreen(addToasts(unmasked(screen), toasts), this.secrets);
  }

  async observe(signal: AbortSignal, ready?: (screen: Screen) => boolean): Promise<Frame> {
    return this.frameOf(await this.settled(signal, ready), signal);
  }

  /** Adds the screenshot, and checks the tree against it, because Android's cache can return the previous page's tree. */
  async frameOf(screen: Screen, signal: AbortSignal): Promise<Frame> {
    if (this.options.screenshots === false) return { screen };
    let cached = await this.capture(screen, signal);
    let doubtful = await this.onlyPixelsChanged(cached.frame);
    if (doubtful && screen.elements.length > 0) {
      cached = await this.capture(await this.settled(signal), signal);
      doubtful = await this.onlyPixelsChanged(cached.frame);
    }
    const { frame } = cached;
    this.last = doubtful ? { frame: { ...frame, screen: { ...frame.screen, doubtful } } } : cached;
    this.options.onFrame?.(this.last.frame, this.device);
    return this.last.frame;
  }

  async picture(screen: Screen, signal: AbortSignal): Promise<Uint8Array> {
    return abortable(maskImage(await this.pendingScreenshot(screen, signal).png, screen), signal);
  }

  private pendingScreenshot(screen: Screen, signal: AbortSignal): PendingScreenshot {
    if ((screen.unreadable ?? screen.truncated) && this.secrets.anyTyped) {
      const message = 'A secret has been typed, and it cannot be masked without a complete tree.';
      throw newError.SCREENSHOT_FAILED(message, screen.unreadable?.next ?? '');
    }
    const { prefetcher, rest } = this;
    // Pixels may change while the tree does not, so a screenshot from early in a long wait is too old.
    const oldest = performance.now() - (this.lastRead?.ms ?? 0) - prefetcher.costMs - QUIET_MS;
    const from = rest?.screen === screen ? Math.max(this.earliestScreenshot(rest), oldest) : Infinity;
    return prefetcher.claim(({ at }) => at >= from) ?? prefetcher.take(signal);
  }

  /** An app that blocks screenshots can still be driven. */
  private async capture(screen: Screen, signal: AbortSignal): Promise<CachedFrame> {
    const asked = performance.now();
    try {
      const { at, png } = this.pendingScreenshot(screen, signal);
      const plain = await png;
      const secure = screen.secure ?? (await this.isSecure(screen, plain, signal));
      return {
        frame: {
          screen: secure ? { ...screen, secure } : screen,
          image: await abortable(maskImage(plain, screen), signal),
        },
        rawPng: at < asked && !secure ? plain : undefined,
      };
    } catch (error) {
      return { frame: { screen, image: unlessNoScreenshot(error) } };
    }
  }

  /** Not every tree reports a secure window, so the device is asked when the screenshot is black. */
  private async isSecure(screen: Screen, png: Uint8Array, signal: AbortSignal): Promise<boolean> {
    const { capture } = this.device;
    if (!capture.assertAllowed || screen.elements.length === 0) return false;
    if (
      png.length > screen.width * screen.height * MAX_BLACK_BYTES_PER_PIXEL ||
      !(await isBlack(png, screen))
    )
      return false;
    return capture.assertAllowed(signal).then(
      () => false,
      (error: unknown) => TapwardenError.from(error).code === 'SCREEN_SECURE',
    );
  }

  /**
   * A fade shows in no tree, so the screenshot waits for a quiet period too. That may count from the start of the first
   * reading, but not if a secret has to be masked where the tree has it, or if only the screenshot can show what an
   * action did.
   */
  private earliestScreenshot({ screen, since, firstAskedAt }: SettledScreen): number {
    const mayCaptureEarly =
      this.options.capturesEarly?.() &&
      !this.secrets.any &&
      screen.elements.length > 0 &&
      !this.hasLastTree(screen);
    if (!mayCaptureEarly || firstAskedAt === undefined) return since + QUIET_MS;
    return Math.max(since, firstAskedAt + QUIET_MS - this.beforeGrabMs);
  }

  private isFresh(seen: Screen): boolean {
    const { lastRead, prefetcher } = this;
    if (lastRead?.screen !== seen || lastRead.idleMs === 0) return false;
    return performance.now() - lastRead.endedAt < Math.min(prefetcher.costMs / 2, FRESH_READING_MS);
  }

  private rawPngOf(seen: Screen): Uint8Array | undefined {
    if (this.lastRead?.screen === seen && this.lastRead.png) return this.lastRead.png;
    const [{ ms = 0, idleMs = 0 } = {}, { costMs }] = [this.lastRead, this.prefetcher];
    const isCostly = ms > (idleMs > 0 ? costMs : Math.max(COSTLY_READ_MS, costMs * 1.5));
    return isCostly && this.last?.frame.screen === seen ? this.last.rawPng : undefined;
  }

  private hasLastTree(screen: Screen): boolean {
    const last = this.last?.frame.screen;
    // The window's name comes from elsewhere, and may be new while the tree is old.
    return last !== undefined && fingerprint({ ...last, window: screen.window }) === fingerprint(screen);
  }

  private async onlyPixelsChanged({ screen, image }: Frame): Promise<boolean> {
    const before = this.last?.frame.image;
    if (!before || !image || !this.hasLastTree(screen)) return false;
    const share = await changedShare(before, image).catch(() => 0);
    return share > (screen.elements.length > 0 ? NEW_PAGE_SHARE : 0);
  }

  private readonly read = async (signal: AbortSignal): Promise<ScreenRead> => {
    const { prefetcher } = this;
    const started = performance.now();
    const { lastRead } = this;
    const mayWait = this.options.screenshots !== false && lastRead?.idleMs !== 0 && !this.device.readsSlowly;
    const firstMs = lastRead
      ? lastRead.ms - lastRead.idleMs + QUIET_MS + PREFETCH_MARGIN_MS * 2
      : FIRST_PREFETCH_MS;
    if (mayWait)
      prefetcher.schedule(started + Math.min(firstMs, FIRST_PREFETCH_MS + QUIET_MS), signal, THEN_EVERY_MS);
    const [reading] = await Promise.all([
      this.device.readsSlowly ? readWhenStill(this.device, prefetcher, signal) : this.device.read(signal),
      abortable(this.secrets.load(), signal),
    ]).finally(() => mayWait && prefetcher.cancelScheduled());
    const endedAt = performance.now();
    // Building a large tree and masking it would together block the window.
    if (reading.screen.nodes.length > LARGE_TREE_NODES) await nextTurn();
    const screen = maskScreen(reading.screen, this.secrets);
    this.options.onScreen?.(screen);
    this.lastRead = { ...reading, screen, endedAt, ms: endedAt - started };
    return this.lastRead;
  };
}
