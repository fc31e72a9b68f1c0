import { z } from 'zod';
import { newError } from '#shared/errors';
import { centreOf, holds } from '#shared/geometry';
import { has } from '#shared/screen/node-traits';
import type { Screen, UiNode } from '#shared/screen/model';
import { IOS_HOME_SCREEN, IOS_SYSTEM_ALERT } from '#shared/screen/system-apps';
import { quoted } from '#shared/text';
import type { Diagnostics, Keychain, Links, Options, SystemSwitch } from '../../device';
import { requireOneLine } from '../w3c-actions';
import { failsAs, lacks } from '../appium-apps';
import { shaped, WebDriverError } from '../client';
import { activeRect, elementsOfClass, rectOf } from '../elements';
import { PhoneDevice } from '../phone-device';
import { PhoneVideo } from '../phone-video';
import { capOf, isObject } from '../server';
import { applicationIn, screenOfApple } from '../source/apple-screen';
import { allIn, scaled, type XmlElement } from '../source/xml';
import { orientedAs, type Size, type WebDriverOptions } from '../webdriver-device';
import { IosApps, iosPermissions } from './ios-apps';
import { IosInput } from './ios-input';
import { IosLog, type IosProcesses } from './ios-log';

const MJPEG_PORT = 9100;
/** The most that XCTest allows. The driver's default of 50 cuts React Native's trees. */
const MAX_DEPTH = 62;
const FIELD = /(Text|Search)Field$|TextView$/;

/** An iPhone, an iPad or a simulator, through Appium's XCUITest driver. Its screens are in pixels, and its driver in points. */
export class IosDevice extends PhoneDevice {
  readonly description = 'an iPhone, which has no Back button';
  readonly readsSlowly = true;
  readonly input = new IosInput(this.session, async (signal) => (await this.measure(signal)).scale);
  readonly touch = this.input;
  readonly apps = new IosApps(this.session, 'bundleId', this.options.saveCaps);
  readonly permissions = iosPermissions(this.session);
  readonly keychain: Keychain = { clear: (signal) => this.apps.clearKeychain(signal) };
  readonly choices: Options = { choose: (...args) => this.turnWheel(...args) };
  readonly video = new PhoneVideo(
    this.session,
    // The driver's default is MJPEG in an MP4, which browsers do not play.
    { videoType: 'libx264', pixelFormat: 'yuv420p', videoScale: 'trunc(iw/4)*2:trunc(ih/4)*2' },
    this.options.isFirstCopy === false ? undefined : MJPEG_PORT,
  );
  protected readonly locationCommands: [string, string] = [
    'mobile: setSimulatedLocation',
    'mobile: resetSimulatedLocation',
  ];
  private readonly processes: IosProcesses = { apps: new Map(), awaited: new Set() };
  private focused?: UiNode;

  readonly links: Links = {
    open: async (url, { app }, signal) => {
      await this.session
        .input('execute/sync', { script: 'mobile: deepLink', args: [{ url, bundleId: app }] }, signal)
        .catch(failsAs('LAUNCH_FAILED', `${quoted(url)} was not opened`));
    },
  };

  override readonly diagnostics: Diagnostics = {
    system: async (signal) => ({
      ...(await this.system(signal)),
      density: (await this.measure(signal)).scale * 160,
    }),
    versionOf: (app, signal) => this.apps.versionOf(app, signal),
    watchLog: (listener, signal) => new IosLog(this.session, listener, signal, this.processes),
    isOwnSurface: (app) => app === IOS_HOME_SCREEN || app === IOS_SYSTEM_ALERT,
  };

  constructor(options: WebDriverOptions) {
    super(options);
    // Without the first, a permission prompt is not in the source.
    this.session.defaults['appium:settings[respectSystemAlerts]'] = true;
    if (this.maxDepth === undefined) this.session.defaults['appium:settings[snapshotMaxDepth]'] = MAX_DEPTH;
  }

  protected async readScreen(signal: AbortSignal): Promise<Screen> {
    const { scale, ...size } = await this.measure(signal);
    const root = await this.source(signal).catch(unlessAppEnded);
    if (!root) return withoutApp(size);
    const { bundleId, processId } = applicationIn(root).attributes;
    const screen = screenOfApple(root, {
      app: bundleId ?? (await this.activeApp(signal)),
      scale,
      focus: hasField(root) ? await activeRect(this.session, signal) : undefined,
      maxDepth: this.maxDepth ?? MAX_DEPTH,
    });
    if (bundleId !== undefined) this.processes.apps.set(Number(processId), bundleId);
    this.focused = screen.nodes.find((node) => has(node, 'focused'));
    return {
      ...screen,
      ...orientedAs(screen, size),
      rotation: screen.width > screen.height ? await this.turns(signal) : 0,
    };
  }

  protected override async type(text: string, signal: AbortSignal): Promise<void> {
    if (this.focused?.className !== 'TextView') requireOneLine(text);
    await this.input.typeKeys(text, signal);
  }

  protected angleOf(degrees: number): number {
    return (360 - degrees) % 360;
  }

  protected openNotifications(signal: AbortSignal): Promise<void> {
    return this.input.fromEdge('top', signal);
  }

  protected async isOn(name: SystemSwitch, signal: AbortSignal): Promise<boolean> {
    if (name !== 'dark mode') return lacks(`change the ${name} of iOS`);
    const appearance = await this.session.extension('mobile: getAppearance', {}, signal);
    return shaped(z.object({ style: z.string() }), appearance).style === 'dark';
  }

  protected turn(name: SystemSwitch, on: boolean, signal: AbortSignal): Promise<unknown> {
    if (name !== 'dark mode') return lacks(`change the ${name} of iOS`);
    return this.session.extension('mobile: setAppearance', { style: on ? 'dark' : 'light' }, signal);
  }

  /** As the user has set it. */
  private get maxDepth(): number | undefined {
    const [{ caps }, name] = [this.server, 'snapshotMaxDepth'];
    const settings = capOf(caps, 'settings');
    return (
      Number(capOf(caps, `settings[${name}]`) ?? (isObject(settings) ? settings[name] : undefined)) ||
      undefined
    );
  }

  private async activeApp(signal: AbortSignal): Promise<string> {
    const info = await this.session.extension('mobile: activeAppInfo', {}, signal);
    return shaped(z.object({ bundleId: z.string() }), info).bundleId;
  }

  private async turnWheel(node: UiNode, option: string, signal: AbortSignal): Promise<void> {
    const [{ session }, { scale }] = [this, await this.measure(signal)];
    const wheels =
      node.className === 'PickerWheel'
        ? await elementsOfClass(session, 'XCUIElementTypePickerWheel', signal)
        : [];
    for (const wheel of wheels) {
      if (!holds(scaled(await rectOf(session, wheel, signal), scale), centreOf(node.bounds))) continue;
      await session.input(`${wheel}/value`, { text: option }, signal).catch((error: unknown) => {
        if (!(error instanceof WebDriverError && error.code === 'WEBDRIVER_FAILED')) throw error;
        throw newError.TARGET_NOT_FOUND(
          `The wheel was not set to ${quoted(option)}: ${error.said}`,
          'Use the same spelling as the wheel.',
        );
      });
      return;
    }
    throw newError.TARGET_NOT_FOUND(
      'That is not a picker wheel.',
      'Tap it, and then choose from what it shows.',
    );
  }
}

const hasField = (root: XmlElement): boolean => allIn(root).some(({ tag }) => FIELD.test(tag));

/** The driver refuses to read anything after the session's own app has ended, until an app is launched. */
function unlessAppEnded(error: unknown): undefined {
  if (!(error instanceof WebDriverError && /not running, possibly crashed/.test(error.said))) throw error;
}

const withoutApp = (size: Size): Screen => ({
  app: IOS_HOME_SCREEN,
  window: IOS_HOME_SCREEN,
  ...size,
  rotation: 0,
  keyboard: [],
  elements: [],
  nodes: [],
  unreadable: newError.UI_ROOT_UNAVAILABLE(
    'The app has ended, and the driver reads no other.',
    'Launch the app.',
  ).problem,
});
