import { z } from 'zod';
import type { Capability } from '#shared/capabilities';
import { type Backends, type DeviceInfo, type Finding, noteFinding, okFinding } from '#shared/devices';
import { newError } from '#shared/errors';
import { heightOf, widthOf } from '#shared/geometry';
import type { System } from '#shared/runs/evidence';
import type { Screen } from '#shared/screen/model';
import type { Caps } from '#shared/webdriver';
import type { Capture, Device, Diagnostics, EndHold, Input, Rental, ScreenRead, TextInput } from '../device';
import { requireOneLine, requirePlainText } from './w3c-actions';
import { shaped } from './client';
import { rectOf } from './elements';
import { type Server, textCapOf } from './server';
import { type OpenSession, Session, type SessionOptions } from './remote-session';
import { parseXml, type XmlElement } from './source/xml';
import { statusOf } from './status';

export type Size = Pick<Screen, 'width' | 'height'>;

export interface WebDriverOptions extends Omit<SessionOptions, 'device'> {
  info: Omit<DeviceInfo, 'state'>;
  /** False for a further session of the same saved device. */
  isFirstCopy?: boolean;
  /** Stores the capabilities, after a build has been uploaded for them. */
  saveCaps?: (caps: Caps) => Promise<void>;
}

/** What the devices of every WebDriver platform have in common. Nothing here opens a session before it is needed. */
export abstract class WebDriverDevice implements Device {
  readonly id: string;
  readonly name: string;
  readonly platform: string;
  readonly capabilities: Capability[];
  readonly session: Session;
  abstract readonly description: string;
  abstract readonly input: Input;
  readonly diagnostics: Diagnostics = { system: (signal) => this.system(signal) };
  readonly capture: Capture = { screenshot: (signal) => this.screenshot(signal) };
  readonly rental: Rental = {
    isOpen: () => this.session.open !== undefined,
    hold: (title): EndHold => this.session.hold(title),
    release: () => this.session.release(),
  };
  private readonly measured = new WeakMap<OpenSession, Size & { scale: number }>();

  constructor(protected readonly options: WebDriverOptions) {
    const { id, name, platform, capabilities } = options.info;
    [this.id, this.name, this.platform, this.capabilities] = [id, name, platform, capabilities];
    this.session = new Session({ ...options, device: id });
  }

  get server(): Server {
    return this.session.client.server;
  }

  get simulated(): boolean {
    return this.options.info.simulated || this.server.simulated === true;
  }

  get backends(): Backends {
    return {
      tree: { name: 'page source' },
      input: { name: 'WebDriver' },
      text: { name: 'WebDriver' },
      picture: { name: 'screenshots' },
    };
  }

  async connect(signal: AbortSignal): Promise<Backends> {
    await statusOf(this.session.client, signal);
    return this.backends;
  }

  async *findings(signal: AbortSignal): AsyncGenerator<Finding> {
    const { session } = this;
    const { message = '', build } = await statusOf(session.client, signal);
    yield okFinding(
      'Server',
      `${session.client.host} answers${build?.version ? `, version ${build.version}` : ''}. ${message}`.trim(),
    );
    await session.ifOpen('GET', 'timeouts', undefined, signal).catch(() => undefined);
    if (session.loss)
      yield {
        ...noteFinding('Last session', session.loss.message, session.loss.next),
        code: session.loss.code,
      };
    yield okFinding('Session', `It is open, on ${(await this.diagnostics.system(signal)).os}.`);
  }

  async read(signal: AbortSignal): Promise<ScreenRead> {
    return { screen: await this.readScreen(signal), idleMs: 0 };
  }

  textInputFor(text: string): Promise<TextInput> {
    return Promise.resolve().then(() => {
      requirePlainText(text);
      return { type: (part, signal) => this.type(part, signal) };
    });
  }

  protected abstract readScreen(signal: AbortSignal): Promise<Screen>;

  protected async type(text: string, signal: AbortSignal): Promise<void> {
    requireOneLine(text);
    await this.input.typeKeys(text, signal);
  }

  /** Without `noReset`, Appium erases an Android app's data and restarts the app for each session. A cloud's device is new anyway. */
  protected keepApps(): void {
    const { session } = this;
    if (
      !session.cloud &&
      textCapOf(session.caps, 'browserName') === undefined &&
      !JSON.stringify(session.caps).includes('fullReset')
    )
      session.defaults['appium:noReset'] = true;
  }

  protected async system(signal: AbortSignal): Promise<System> {
    await this.session.ready(signal);
    const text = (name: string): string | undefined => textCapOf(this.session.caps, name);
    const os = [text('browserName'), text('browserVersion'), text('platformName'), text('platformVersion')];
    return { os: os.filter(Boolean).join(' '), maker: text('deviceManufacturer'), build: text('deviceName') };
  }

  protected async sourceText(signal: AbortSignal): Promise<string> {
    return shaped(z.string(), await this.session.get('source', signal));
  }

  protected async source(signal: AbortSignal): Promise<XmlElement> {
    return parseXml(await this.sourceText(signal));
  }

  protected async screenshot(signal: AbortSignal): Promise<Buffer> {
    const png = Buffer.from(shaped(z.string(), await this.session.get('screenshot', signal)), 'base64');
    if (png.toString('latin1', 1, 4) === 'PNG' && png.length > 24) return png;
    throw newError.SCREENSHOT_FAILED(
      'The driver gave no PNG.',
      'Remove screenshotQuality from the capabilities.',
    );
  }

  /** The screenshot's size, and its pixels in a point. Some iPhones shrink their picture, so the reported scale would be wrong. */
  protected async measure(signal: AbortSignal): Promise<Size & { scale: number }> {
    const open = await this.session.ready(signal);
    const known = this.measured.get(open);
    if (known) return known;
    const [window, size] = [
      await rectOf(this.session, 'window', signal),
      sizeOf(await this.screenshot(signal)),
    ];
    const points = Math.max(widthOf(window), heightOf(window));
    if (points === 0)
      throw newError.WEBDRIVER_FAILED('The driver reports a screen of no size.', 'Try again.');
    const found = { ...size, scale: Math.max(size.width, size.height) / points };
    this.measured.set(open, found);
    return found;
  }
}

export const sizeOf = (png: Buffer): Size => ({ width: png.readUInt32BE(16), height: png.readUInt32BE(20) });

/** A size that was measured earlier, turned as the screen is now. */
export const orientedAs = (now: Size, { width, height }: Size): Size =>
  now.width > now.height === width > height ? { width, height } : { width: height, height: width };
