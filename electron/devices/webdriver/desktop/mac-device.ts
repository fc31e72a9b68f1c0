import type { Chord, Key, Modifier } from '#shared/actions/keys';
import type { Point } from '#shared/geometry';
import type { Screen } from '#shared/screen/model';
import { MAC_SETTINGS } from '#shared/screen/system-apps';
import { quoted } from '#shared/text';
import type {
  AppListing,
  Hover,
  Input,
  LaunchOptions,
  Links,
  Mouse,
  Permissions,
  Pointers,
} from '../../device';
import { keyIn } from '../../mouse';
import { AppiumApps, failsAs, lacks } from '../appium-apps';
import { activeField, activeRect } from '../elements';
import type { Session } from '../remote-session';
import { screenOfApple } from '../source/apple-screen';
import { NO_POINTERS } from '../touch-input';
import { WebDriverDevice } from '../webdriver-device';

const FINDER = 'com.apple.finder';
const named = (keys: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(keys).map(([key, name]) => [key, `XCUIKeyboardKey${name}`]));
const KEYS = {
  ...named({ ENTER: 'Return', NUMPAD_ENTER: 'Enter', TAB: 'Tab', SPACE: 'Space', ESCAPE: 'Escape' }),
  ...named({
    BACKSPACE: 'Delete',
    FORWARD_DELETE: 'ForwardDelete',
    PAGE_UP: 'PageUp',
    PAGE_DOWN: 'PageDown',
  }),
  ...named({ UP: 'UpArrow', DOWN: 'DownArrow', LEFT: 'LeftArrow', RIGHT: 'RightArrow', HOME: 'Home' }),
  ...named(Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`F${at + 1}`, `F${at + 1}`]))),
  ...{ COMMA: ',', PERIOD: '.', MINUS: '-', EQUALS: '=', SLASH: '/' },
};
const COMMAND = 1 << 4;
// Flows are shared between systems, so ctrl is the key that shortcuts use on a Mac.
const MODIFIERS = { shift: 1 << 1, alt: 1 << 3, ctrl: COMMAND, meta: COMMAND };
/** End and Home only scroll on a Mac. */
const LINE_ENDS: Partial<Record<Key, Key>> = { END: 'RIGHT', LINE_START: 'LEFT' };

const flagsOf = (held: Modifier[]): number => held.reduce((all, name) => all | MODIFIERS[name], 0);

function keyOf({ held, key }: Chord): object {
  const arrow = LINE_ENDS[key];
  const modifierFlags = flagsOf(held) | (arrow === undefined ? 0 : COMMAND);
  return { key: keyIn(KEYS, arrow ?? key), modifierFlags };
}

class MacInput implements Input, Mouse, Hover {
  constructor(
    private readonly session: Session,
    private readonly inPoints: (point: Point, signal: AbortSignal) => Promise<Point>,
  ) {}

  async tap(point: Point, signal: AbortSignal): Promise<void> {
    await this.send('click', await this.inPoints(point, signal), signal);
  }

  async doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    await this.send('doubleClick', await this.inPoints(point, signal), signal);
  }

  async rightClick(point: Point, signal: AbortSignal): Promise<void> {
    await this.send('rightClick', await this.inPoints(point, signal), signal);
  }

  async moveTo(point: Point, signal: AbortSignal): Promise<void> {
    await this.send('hover', await this.inPoints(point, signal), signal);
  }

  async clickWith(point: Point, held: Modifier[], signal: AbortSignal): Promise<void> {
    await this.send(
      'click',
      { ...(await this.inPoints(point, signal)), keyModifierFlags: flagsOf(held) },
      signal,
    );
  }

  async drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    const [start, end] = [await this.inPoints(from, signal), await this.inPoints(to, signal)];
    const duration = durationMs / 2000;
    await this.send(
      'clickAndDrag',
      { startX: start.x, startY: start.y, endX: end.x, endY: end.y, duration },
      signal,
    );
  }

  async scroll(from: Point, to: Point, _: number, signal: AbortSignal): Promise<void> {
    const [start, end] = [await this.inPoints(from, signal), await this.inPoints(to, signal)];
    await this.send('scroll', { ...start, deltaX: end.x - start.x, deltaY: end.y - start.y }, signal);
  }

  pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    return this.press(
      keys.map((key) => ({ held: [], key })),
      signal,
    );
  }

  pressChord(chord: Chord, signal: AbortSignal): Promise<void> {
    return this.press([chord], signal);
  }

  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    await this.session.input(`${await activeField(this.session, signal)}/value`, { text }, signal);
  }

  pointers(): Promise<Pointers> {
    return Promise.resolve(NO_POINTERS);
  }

  private async press(chords: Chord[], signal: AbortSignal): Promise<void> {
    await this.send('keys', { keys: chords.map(keyOf) }, signal);
  }

  private send(command: string, args: object, signal: AbortSignal): Promise<unknown> {
    return this.session.input('execute/sync', { script: `macos: ${command}`, args: [args] }, signal);
  }
}

class MacApps extends AppiumApps {
  protected readonly settingsApp = MAC_SETTINGS;
  private launched?: string;

  /** The source is of the app that was launched last, and does not name it. */
  get current(): string {
    return this.launched ?? this.ownApp[0]?.package ?? FINDER;
  }

  forget(): void {
    this.launched = undefined;
  }

  list(): Promise<AppListing[]> {
    return Promise.resolve([
      ...this.ownApp,
      { package: FINDER, label: 'Finder' },
      { package: MAC_SETTINGS, label: 'Settings' },
    ]);
  }

  readonly clearData = (): Promise<void> => lacks("erase an app's data on a Mac");
  readonly install = (): Promise<void> => lacks('install an app on a Mac');
  readonly uninstall = (): Promise<void> => lacks('remove an app from a Mac');

  override async stop(app: string, signal: AbortSignal): Promise<void> {
    await super.stop(app, signal);
    if (app === this.current) this.launched = FINDER;
  }

  /** The driver cannot tell. Launching says so if it is missing. */
  protected isInstalled(): Promise<boolean> {
    return Promise.resolve(true);
  }

  protected override async start(app: string, options: LaunchOptions, signal: AbortSignal): Promise<void> {
    await super.start(app, options, signal);
    this.launched = app;
  }
}

/** One app of a Mac, through Appium's mac2 driver. */
export class MacDevice extends WebDriverDevice {
  readonly description = 'an app on a Mac';
  readonly readsSlowly = true;
  readonly input = new MacInput(this.session, async ({ x, y }, signal) => {
    const { scale } = await this.measure(signal);
    return { x: Math.floor(x / scale), y: Math.floor(y / scale) };
  });
  readonly mouse = this.input;
  readonly hover = this.input;
  readonly apps = new MacApps(this.session, 'macos', 'bundleId');
  readonly permissions: Permissions = {
    of: () => Promise.resolve(new Map<string, boolean>()),
    set: () => lacks('set permissions on a Mac'),
  };
  readonly links: Links = {
    open: async (url, { app }, signal) => {
      await this.session
        .input('execute/sync', { script: 'macos: deepLink', args: [{ url, bundleId: app }] }, signal)
        .catch(failsAs('LAUNCH_FAILED', `${quoted(url)} was not opened`));
    },
  };

  constructor(...args: ConstructorParameters<typeof WebDriverDevice>) {
    super(...args);
    this.keepApps();
    // Otherwise the driver quits the app with each session, and its unsaved work is lost.
    this.session.defaults['appium:skipAppKill'] = true;
    this.session.on('opened', () => this.apps.forget());
  }

  protected async readScreen(signal: AbortSignal): Promise<Screen> {
    const { scale, width, height } = await this.measure(signal);
    const screen = screenOfApple(await this.source(signal), {
      app: this.apps.current,
      scale,
      area: [0, 0, width / scale, height / scale],
      focus: await activeRect(this.session, signal),
    });
    return { ...screen, statusBar: [0, 0, 0, 0] };
  }
}
