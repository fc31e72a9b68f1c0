import type { Point } from '../../shared/geometry';
import type { Screen } from '../../shared/screen/model';

export interface Reading {
  screen: Screen;
  /** For how long the device itself saw the screen stand still before it was read. */
  stillMs: number;
}

export interface LaunchOptions {
  activity?: string;
  fresh?: boolean;
}

/** What everything above needs from a device. No call sends anything once its signal has aborted. */
export interface Device {
  readonly id: string;
  readonly name: string;
  readonly simulated: boolean;

  read(signal: AbortSignal): Promise<Reading>;
  /** A PNG. */
  screenshot(signal: AbortSignal): Promise<Uint8Array>;

  tap(point: Point, signal: AbortSignal): Promise<void>;
  /** Equal points make a long press. */
  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void>;
  /** Takes Android's key codes. */
  pressKeys(codes: number[], signal: AbortSignal): Promise<void>;
  /** Throws if any of the text cannot be typed, so that none of it is. */
  assertTypable(text: string): void;
  typeText(text: string, signal: AbortSignal): Promise<void>;

  /** The installed apps that a package or an everyday name could mean; several only if they fit equally. */
  findApps(name: string, signal: AbortSignal): Promise<string[]>;
  launch(app: string, options: LaunchOptions, signal: AbortSignal): Promise<void>;
}
