import type { Routes } from '../../shared/devices';
import type { Point } from '../../shared/geometry';
import type { Screen } from '../../shared/screen/model';

export interface Reading {
  screen: Screen;
  /** For how long the device itself saw the screen stand still before it was read. */
  stillMs: number;
}

export interface Typist {
  type: (text: string, signal: AbortSignal) => Promise<void>;
  /** Set if the text needs another keyboard, which takes text only after the field is touched again. */
  keyboard?: { borrow: (signal: AbortSignal) => Promise<void>; restore: () => Promise<void> };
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
  /** Known once the device has been read. */
  readonly routes: Routes | undefined;

  read(signal: AbortSignal): Promise<Reading>;
  /** A PNG. */
  screenshot(signal: AbortSignal): Promise<Uint8Array>;

  /** Turns the screen on if it is off. */
  wake(signal: AbortSignal): Promise<void>;
  tap(point: Point, signal: AbortSignal): Promise<void>;
  /** Equal points make a long press. */
  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void>;
  /** Takes Android's key codes. */
  pressKeys(codes: number[], signal: AbortSignal): Promise<void>;
  /** Throws if any of the text cannot be typed, so that none of it is. */
  typistFor(text: string, isSecret: boolean, signal: AbortSignal): Promise<Typist>;

  /** The installed apps that a package or an everyday name could mean; several only if they fit equally. */
  findApps(name: string, signal: AbortSignal): Promise<string[]>;
  launch(app: string, options: LaunchOptions, signal: AbortSignal): Promise<void>;
}
