import { abortable } from '../../shared/abort';
import { TapwardenError } from '../../shared/errors';
import { fingerprint } from '../../shared/screen/current';
import type { Frame, Screen } from '../../shared/screen/model';
import type { Device, Reading } from '../devices/device';
import type { Secrets } from '../home/secrets';
import { concealImage, concealScreen } from './conceal';
import { changedShare } from './pictures';
import { settle } from './settle';

const NO_PICTURE = ['SCREENSHOT_FAILED', 'SCREEN_SECURE'];
// A cursor or a ripple changes far less than this, and another page of text more.
const NEW_PAGE_SHARE = 0.03;

export type FrameListener = (frame: Frame, device: Device) => void;

export interface ObserverOptions {
  /** False saves the screenshots that nobody would look at. */
  pictures?: boolean;
  onFrame?: FrameListener;
  /** Hears of every screen that is read, settled or not. */
  onScreen?: (screen: Screen) => void;
  /** What was seen of the device last. */
  previous?: Frame;
}

/** Everything that is seen of a device passes here, so that no secret gets further. */
export class Observer {
  private last?: Frame;

  constructor(
    readonly device: Device,
    readonly secrets: Secrets,
    private readonly options: ObserverOptions = {},
  ) {
    this.last = options.previous;
  }

  settled(signal: AbortSignal, ready?: (screen: Screen) => boolean): Promise<Screen> {
    return settle(this.read, signal, ready);
  }

  /** The screen to act on. One reading is enough if it shows nothing new since the settled screen `seen`. */
  async look(signal: AbortSignal, seen?: Screen): Promise<Screen> {
    if (!seen) return this.settled(signal);
    const { screen, stillMs } = await this.read(signal);
    const atRest = stillMs > 0 || screen.unreadable || fingerprint(screen) === fingerprint(seen);
    return atRest ? screen : this.settled(signal);
  }

  /** A settled screen with its picture. */
  async observe(signal: AbortSignal, ready?: (screen: Screen) => boolean): Promise<Frame> {
    return this.frameOf(await this.settled(signal, ready), signal);
  }

  /** Adds the picture, and holds the tree against it: Android's cache can give the last page's tree for a new one. */
  async frameOf(screen: Screen, signal: AbortSignal): Promise<Frame> {
    if (this.options.pictures === false) return { screen };
    let frame = await this.withPicture(screen, signal);
    let doubtful = await this.onlyPictureChanged(frame);
    if (doubtful && screen.elements.length > 0) {
      frame = await this.withPicture(await this.settled(signal), signal);
      doubtful = await this.onlyPictureChanged(frame);
    }
    this.last = doubtful ? { ...frame, screen: { ...frame.screen, doubtful } } : frame;
    this.options.onFrame?.(this.last, this.device);
    return this.last;
  }

  async picture(screen: Screen, signal: AbortSignal): Promise<Uint8Array> {
    if (screen.unreadable && this.secrets.anyTyped) {
      const message = 'A secret has been typed, and without a tree it cannot be found and painted over.';
      throw new TapwardenError('SCREENSHOT_FAILED', message, screen.unreadable.next);
    }
    return abortable(concealImage(await this.device.capture.screenshot(signal), screen), signal);
  }

  /** An app that forbids screenshots can still be driven. */
  private async withPicture(screen: Screen, signal: AbortSignal): Promise<Frame> {
    const image = await this.picture(screen, signal).catch((error: unknown) => {
      if (error instanceof TapwardenError && NO_PICTURE.includes(error.code)) return undefined;
      throw error;
    });
    return { screen, image };
  }

  private async onlyPictureChanged({ screen, image }: Frame): Promise<boolean> {
    const { last } = this;
    // The window's name comes from elsewhere, and may be new while the tree is old.
    if (
      !last?.image ||
      !image ||
      fingerprint({ ...last.screen, window: screen.window }) !== fingerprint(screen)
    )
      return false;
    const share = await changedShare(last.image, image).catch(() => 0);
    return share > (screen.elements.length > 0 ? NEW_PAGE_SHARE : 0);
  }

  private readonly read = async (signal: AbortSignal): Promise<Reading> => {
    const [{ screen, stillMs }] = await Promise.all([
      this.device.read(signal),
      abortable(this.secrets.load(), signal),
    ]);
    const concealed = concealScreen(screen, this.secrets);
    this.options.onScreen?.(concealed);
    return { screen: concealed, stillMs };
  };
}
