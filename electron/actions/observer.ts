import { abortable } from '../../shared/abort';
import { TapwardenError } from '../../shared/errors';
import { fingerprint } from '../../shared/screen/current';
import type { Frame, Screen } from '../../shared/screen/model';
import type { Device, Reading } from '../devices/device';
import type { Secrets } from '../home/secrets';
import { concealImage, concealScreen } from './conceal';
import { settle } from './settle';

export type FrameListener = (frame: Frame, device: Device) => void;

export interface ObserverOptions {
  /** False saves the screenshots that nobody would look at. */
  pictures?: boolean;
  onFrame?: FrameListener;
}

/** Everything that is seen of a device passes here, so that no secret gets further. */
export class Observer {
  constructor(
    readonly device: Device,
    readonly secrets: Secrets,
    private readonly options: ObserverOptions = {},
  ) {}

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

  /** A settled screen with its picture. An app that forbids screenshots can still be driven. */
  async observe(signal: AbortSignal, ready?: (screen: Screen) => boolean): Promise<Frame> {
    const screen = await this.settled(signal, ready);
    if (this.options.pictures === false) return { screen };
    const image = await this.picture(screen, signal).catch((error: unknown) => {
      if (error instanceof TapwardenError && error.code === 'SCREENSHOT_FAILED') return undefined;
      throw error;
    });
    const frame = { screen, image };
    this.options.onFrame?.(frame, this.device);
    return frame;
  }

  async picture(screen: Screen, signal: AbortSignal): Promise<Uint8Array> {
    return abortable(concealImage(await this.device.screenshot(signal), screen), signal);
  }

  private readonly read = async (signal: AbortSignal): Promise<Reading> => {
    const { screen, stillMs } = await this.device.read(signal);
    return { screen: concealScreen(screen, this.secrets.concealer()), stillMs };
  };
}
