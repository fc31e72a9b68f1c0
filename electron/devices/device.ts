import type { Duplex, Readable } from 'node:stream';
import type { Extras, SettingsPage } from '#shared/actions/app-actions';
import type { Chord, Key, Modifier } from '#shared/actions/keys';
import { type Capability, notSupported } from '#shared/capabilities';
import type { DeviceInfo, Finding, RootMode, Backends, VideoPacket } from '#shared/devices';
import type { TapwardenError } from '#shared/errors';
import type { Bounds, Point } from '#shared/geometry';
import type { RunResult } from '#shared/runs/events';
import type { AppVersion, Crash, LogLine, System } from '#shared/runs/evidence';
import type { Screen, UiNode } from '#shared/screen/model';
import type { Condition } from '#shared/suites/conditions';

export interface ScreenRead {
  screen: Screen;
  /** For how long the device itself saw an idle screen before it was read. */
  idleMs: number;
  /** When the device's last answer came, by `performance.now()`, if there was more to do after that. */
  answeredAt?: number;
  /** Set if the device gives such a tree only while its screen is on. */
  provesAwake?: boolean;
}

/** A short message over the app, which is not in the tree. A part is missing if the device does not report it. */
export interface Toast {
  app?: string;
  text?: string;
  bounds?: Bounds;
}

export interface DeviceRunOptions {
  /** A test also gets back the system switches that it sets. */
  isTest?: boolean;
  /** Set if nothing of an earlier test may be left, where the device can discard that without loss to its owner. */
  isIsolated?: boolean;
  /** Set if the person goes on from where the run ends, so that a rented session must not end with it. */
  staysOpen?: boolean;
}

export interface ConditionContext {
  /** The app under test, if it is known. */
  app?: string;
  screen: Screen;
}

export interface ReadOptions {
  /** False keeps the device from installing what it would read with. */
  installs?: boolean;
}

export interface TextInput {
  /** Throws TEXT_UNSUPPORTED or CLIPBOARD_UNAVAILABLE only if nothing was typed. */
  type: (text: string, signal: AbortSignal) => Promise<void>;
  /** The method to try if this one typed nothing. */
  next?: TextInput;
  /** Set if the text arrives in one piece, so that no key can be dropped. */
  isWhole?: boolean;
  /** Set if the text needs another keyboard, which takes text only after the field is touched again. */
  borrowKeyboard?: (signal: AbortSignal) => Promise<void>;
  /** Restores the keyboard or the clipboard. Never rejects. */
  restore?: () => Promise<void>;
}

export interface LaunchOptions {
  activity?: string;
  fresh?: boolean;
  extras?: Extras;
}

export interface AppListing {
  package: string;
  label?: string;
}

export interface AppControl {
  /** The installed apps that a package or an everyday name could mean; several only if they fit equally. */
  find(name: string, signal: AbortSignal): Promise<string[]>;
  list(withSystem: boolean, signal: AbortSignal): Promise<AppListing[]>;
  /** The apps that have an icon. */
  launchable(signal: AbortSignal): Promise<AppListing[]>;
  launch(app: string, options: LaunchOptions, signal: AbortSignal): Promise<void>;
  /** Whether the app opened the window of another package that is in front, such as a permission prompt. */
  hasOpened(app: string, inFront: string, signal: AbortSignal): Promise<boolean>;
  openSettings(page: SettingsPage, signal: AbortSignal): Promise<void>;
  stop(app: string, signal: AbortSignal): Promise<void>;
  kill(app: string, signal: AbortSignal): Promise<void>;
  clearData(app: string, signal: AbortSignal): Promise<void>;
  /** Whether it has never been started since it was installed, and so has no data to lose. */
  isUnused?(app: string, signal: AbortSignal): Promise<boolean>;
  /** Several files are the splits of one app. */
  install(files: string[], options: InstallOptions, signal: AbortSignal): Promise<void>;
  uninstall(app: string, signal: AbortSignal): Promise<void>;
}

export interface Permissions {
  /** The runtime permissions that an app asks for, and whether each is granted. */
  of(app: string, signal: AbortSignal): Promise<Map<string, boolean>>;
  /** Takes `all`, a group or a whole name. Returns how many were changed. */
  set(app: string, wanted: string, granted: boolean, signal: AbortSignal): Promise<number>;
}

export interface Options {
  /** Sets a picker wheel or a drop-down list to the option that has this text. Throws if it has none. */
  choose(node: UiNode, option: string, signal: AbortSignal): Promise<void>;
}

export interface Keychain {
  clear(signal: AbortSignal): Promise<void>;
}

/** Never rejects. A cloud's dashboard shows the result. */
export type EndHold = (result?: RunResult, options?: Pick<DeviceRunOptions, 'staysOpen'>) => Promise<void>;

/** For a device that is reached through a session, which the first command opens and which may cost money. */
export interface Rental {
  isOpen(): boolean;
  /** Keeps the session from ending while it is idle. It ends with the last hold. */
  hold(title?: string): EndHold;
  release(): Promise<void>;
}

export type SystemSwitch = 'airplane mode' | 'dark mode';

export interface DeviceSettings {
  isOn(name: SystemSwitch, signal: AbortSignal): Promise<boolean>;
  turn(name: SystemSwitch, on: boolean, signal: AbortSignal): Promise<void>;
  /** Takes "latitude, longitude". Without a place, the device finds its own again. */
  locate(place: string | undefined, signal: AbortSignal): Promise<void>;
  /** Returns where the file now is. */
  addMedia(file: string, options: TransferOptions): Promise<string>;
}

export interface RecordOptions extends TransferOptions {
  /** Ends the recording early, and keeps it. */
  finish?: AbortSignal;
}

export interface InstallOptions {
  reinstall?: boolean;
  grantPermissions?: boolean;
}

export interface Transferred {
  /** Where the file or folder now is. */
  path: string;
  files: number;
  bytes: number;
}

export interface TransferOptions {
  signal: AbortSignal;
  onProgress?: (bytes: number) => void;
}

/** Copying into a folder that exists keeps the source's name, as `cp` does. */
export interface FileTransfer {
  push(local: string, remote: string, options: TransferOptions): Promise<Transferred>;
  pull(remote: string, local: string, options: TransferOptions): Promise<Transferred>;
}

export interface CommandResult {
  stdout: string;
  stderr: string;
  exitCode?: number;
}

export interface CommandOptions {
  signal: AbortSignal;
  /** Without one, the device's own mode if it has been given one, else not as root. */
  rootMode?: RootMode;
  /** Opens what the command reads. */
  stdin?: () => Readable;
}

export interface Input {
  tap(point: Point, signal: AbortSignal): Promise<void>;
  doubleTap(point: Point, signal: AbortSignal): Promise<void>;
  drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void>;
  /** Scrolls the content at `from` toward `to`, by touch or by the wheel. */
  scroll(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void>;
  /** Throws before any key is sent if the device lacks one. */
  pressKeys(keys: Key[], signal: AbortSignal): Promise<void>;
  pressChord(chord: Chord, signal: AbortSignal): Promise<void>;
  /** Types one line of ASCII by key events. */
  typeKeys(text: string, signal: AbortSignal): Promise<void>;
  /** Empties the field that has the focus, where keys cannot. */
  clearField?(signal: AbortSignal): Promise<void>;
  /** For a device on which Back does not hide it. */
  hideKeyboard?(screen: Screen, signal: AbortSignal): Promise<void>;
  pointers(signal: AbortSignal): Promise<Pointers>;
  /** Plays several fingers' absolute paths, where `pointers` has too few. False if it cannot, and sent nothing. */
  gesture?(tracks: Track[], signal: AbortSignal): Promise<boolean>;
}

/** Where one finger is from down to up. All tracks of a gesture have the same times, the first of which is 0. */
export type Track = (Point & { offsetMs: number })[];

/** Fingers, or the mouse's left button, moved one event at a time. */
export interface Pointers {
  /** How many can be down at once. */
  readonly most: number;
  send(event: 'down' | 'move' | 'up', pointer: number, point: Point, signal: AbortSignal): Promise<void>;
  /** Releases the pointers, after Stop too, without a tap if the device supports that. Never rejects. */
  release(down: Map<number, Point>): Promise<void>;
}

export interface TouchScreen {
  /** Equal points make a long press. */
  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void>;
}

export interface Mouse {
  rightClick(point: Point, signal: AbortSignal): Promise<void>;
}

export interface Hover {
  moveTo(point: Point, signal: AbortSignal): Promise<void>;
  /** The keys are released again, after Stop too. */
  clickWith(point: Point, held: Modifier[], signal: AbortSignal): Promise<void>;
}

export interface PageFile {
  name: string;
  content: Buffer;
}

export interface Uploads {
  /** Clicks, and gives the file when the page asks for one. Throws if it does not ask. */
  upload(point: Point, file: PageFile, signal: AbortSignal): Promise<void>;
}

export interface Downloaded {
  /** As the site suggests it. */
  name: string;
  content: Readable;
  /** Deletes the browser's own copy. Never rejects. */
  discard(): Promise<void>;
}

export interface Downloads {
  /** Clicks, and waits for the whole file. Throws if no download starts. */
  download(point: Point, signal: AbortSignal): Promise<Downloaded>;
}

export interface Links {
  open(url: string, options: { app?: string; fresh?: boolean }, signal: AbortSignal): Promise<void>;
}

export interface Commands {
  /** Runs a command line. A failing exit code is a result, not an error. */
  run(script: string, options: CommandOptions): Promise<CommandResult>;
}

export interface Scripts {
  /** Runs the body of an async function, and returns what it returned as JSON. */
  run(script: string, signal: AbortSignal): Promise<string>;
}

export interface Network {
  /** Returns a way to connect to a port of the device, or of a host that it reaches. Throws if there is none. */
  route(
    port: number,
    host: string | undefined,
    signal: AbortSignal,
  ): Promise<(signal: AbortSignal) => Promise<Duplex>>;
}

export interface ClipboardAccess {
  isAvailable(signal: AbortSignal): Promise<boolean>;
  /** Empty if it contains no text. */
  read(signal: AbortSignal): Promise<string>;
  write(text: string, signal: AbortSignal): Promise<void>;
  /** Takes away a text that is there only because it was typed by pasting. */
  beforePaste?(signal: AbortSignal): Promise<void>;
}

export interface Display {
  isAwake(signal: AbortSignal): Promise<boolean>;
  /** Turns the screen on if it is off, and returns whether it was. */
  wake(signal: AbortSignal): Promise<boolean>;
  /** Whether another window has taken the focus since that screen was read, if the device can detect it. */
  hasLostFocus(screen: Screen, signal: AbortSignal): Promise<boolean>;
  isLocked(signal: AbortSignal): Promise<boolean>;
  /** Takes the lock screen away, or brings up its PIN pad. */
  dismissLock(signal: AbortSignal): Promise<void>;
  openNotifications(signal: AbortSignal): Promise<void>;
  /** Fixes the screen at some quarter turns. Without any, the sensor decides again. */
  rotate(turns: number | undefined, signal: AbortSignal): Promise<void>;
}

export interface Capture {
  /** A PNG. */
  screenshot(signal: AbortSignal): Promise<Uint8Array>;
  /** Throws if the window in front blocks screenshots, which would come out black. */
  assertAllowed?(signal: AbortSignal): Promise<void>;
}

export interface Video {
  /** Saves an MP4 on this computer. */
  record(durationMs: number, file: string, options: RecordOptions): Promise<Transferred>;
  /** Live video, until the signal aborts. Throws if video is not available. */
  mirror(signal: AbortSignal): AsyncIterable<VideoPacket>;
}

export interface LogListener {
  /** Whether an app's crashes are wanted. */
  isWatched: (app: string) => boolean;
  watched: () => string[];
  /** `app` wrote the line, if that is known. */
  onLine: (line: LogLine, app?: string) => void;
  /** An app is being brought to the front, where it may never arrive. */
  onOpened: (app: string) => void;
  onCrash: (crash: Crash) => void;
  /** A page's script has got a server error from its own site. The page may handle that well. */
  onFailedRequest?: (crash: Crash) => void;
  /** The watch continues trying. */
  onError: (trouble: TapwardenError) => void;
}

/** Its promises never reject. */
export interface LogWatch {
  /** Resolves once the place is marked from which the log is read. */
  readonly begun?: Promise<void>;
  /** Whether a crash has shown and is not yet whole. */
  readonly isReadingCrash?: boolean;
  /** Resolves once the listener has all that was logged until now, or with what prevented that. */
  catchUp?(): Promise<TapwardenError | undefined>;
  /** A screen may show a crash that the log does not. */
  saw?(screen: Screen): void;
  actionStarts?(mayEndApps: boolean): void;
}

export interface Diagnostics {
  system(signal: AbortSignal): Promise<System>;
  versionOf?(app: string, signal: AbortSignal): Promise<AppVersion>;
  /** Returns each line once, from now until the signal aborts, across disconnects. */
  watchLog?(listener: LogListener, signal: AbortSignal): LogWatch;
  /** Whether this is the home screen, a dialog of the system or the like, which a run only passes through. */
  isOwnSurface?(app: string): boolean;
}

/** What only some devices have. A device declares the capability for each that it has. */
interface Features {
  touch: TouchScreen;
  mouse: Mouse;
  hover: Hover;
  uploads: Uploads;
  downloads: Downloads;
  display: Display;
  deviceSettings: DeviceSettings;
  apps: AppControl;
  permissions: Permissions;
  links: Links;
  scripts: Scripts;
  choices: Options;
  keychain: Keychain;
  clipboard: ClipboardAccess;
  files: FileTransfer;
  commands: Commands;
  video: Video;
  network: Network;
}

export const capabilityOfFeature: Record<keyof Features, Capability> = {
  touch: 'touch',
  mouse: 'mouse',
  hover: 'hover',
  uploads: 'uploads',
  downloads: 'downloads',
  display: 'system',
  deviceSettings: 'system',
  apps: 'apps',
  permissions: 'apps',
  links: 'links',
  scripts: 'scripts',
  choices: 'options',
  keychain: 'keychain',
  clipboard: 'clipboard',
  files: 'files',
  commands: 'shell',
  video: 'video',
  network: 'tunnels',
};

/** What everything above needs from a device. No call sends anything once its signal has aborted. */
export interface Device
  extends
    Readonly<Partial<Features>>,
    Readonly<Omit<DeviceInfo, 'state' | 'problem' | 'discovered' | 'onDemand' | 'copyOf'>> {
  /** How a model is told of it, such as "an Android device". */
  readonly description: string;
  /** Known once the device has been connected to. */
  readonly backends: Backends | undefined;
  readonly input: Input;
  readonly capture: Capture;
  readonly diagnostics: Diagnostics;
  readonly rental?: Rental;

  /** Chooses every backend now. Otherwise each is chosen when it is first needed. */
  connect(signal: AbortSignal, options?: ReadOptions): Promise<Backends>;
  read(signal: AbortSignal, options?: ReadOptions): Promise<ScreenRead>;
  /** Whether its tree costs far more than a screenshot, so that screenshots should show when the screen has settled. */
  readonly readsSlowly?: boolean;
  /** Whether its tree leaves out views that are not important for accessibility. */
  readonly omitsViews?: boolean;
  /** Reads a slower tree that has them, until the run ends. */
  includeAllViews?(): void;
  /** From here on, what is changed on the device is recorded, for `endRun`. */
  beginRun?(signal: AbortSignal, options?: DeviceRunOptions): Promise<void>;
  /** Sets the device for a test, until `endRun`. Throws if a part of the condition did not take effect. */
  applyCondition?(condition: Condition, test: ConditionContext, signal: AbortSignal): Promise<void>;
  /** Restores it. Comes after the run's last screenshot, and never rejects. */
  endRun?(): Promise<void>;
  /** Marks the nodes that these selectors match, until the run ends. Returns whether any of them is new. */
  matchCss?(selectors: string[]): boolean;
  /** Until the run ends, no tab loads a page of another host. `onBlocked` is told each such host. */
  stayOnSite?(host: string, onBlocked: (host: string) => void): Promise<void>;
  /** A point at which a click reaches the node, where only the device knows what is on top. Throws if it is covered. */
  reach?(node: UiNode, wanted: Point, signal: AbortSignal): Promise<Point>;
  /** The date and time on its clock, in any format. */
  date?(signal: AbortSignal): Promise<string>;
  toasts?(signal: AbortSignal): Promise<Toast[]>;
  /** Its own lines of `doctor`. */
  findings?(signal: AbortSignal): AsyncIterable<Finding>;
  /** Whether input has gone out that the device does not acknowledge, because `confirmInput` was last called. */
  readonly hasUnconfirmedInput?: boolean;
  /** Throws if input that seemed to be sent has been refused since. */
  confirmInput?(): void;
  /** Throws if any of the text cannot be typed, so that none of it is. */
  textInputFor(text: string, isSecret: boolean, signal: AbortSignal): Promise<TextInput>;
}

/** Refuses clearly if the device has no such part. */
export function requireFeature<Name extends keyof Features>(device: Device, name: Name): Features[Name] {
  const part = (device as Partial<Features>)[name];
  if (part) return part;
  throw notSupported(device.name, capabilityOfFeature[name]);
}
