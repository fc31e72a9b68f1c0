import type { Browser } from 'playwright-core';
import { abortable } from '#shared/abort';
import { BROWSER_DEVICE, type DeviceInfo } from '#shared/devices';
import { messageOf, newError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import type { Device } from '../device';
import type { DeviceProvider, ProviderContext } from '../provider';
import { BROWSER, BrowserDevice } from './browser-device';
import { findChrome } from './chrome-location';
import { DISABLE_FEATURES } from './disabled-features';
import { SiteLimit } from './site-limit';
import { Tabs } from './tabs';

const START_TIMEOUT_MS = 60_000;

/** One browser to a process, started when it is first used. Its profile is a temporary folder that goes with it. */
export class BrowserProvider implements DeviceProvider {
  private starting?: Promise<{ browser: Browser; device: Device }>;

  constructor(private readonly context: ProviderContext) {}

  describe(id: string): DeviceInfo | undefined {
    return id === BROWSER_DEVICE ? { ...BROWSER, state: 'device' } : undefined;
  }

  lockNames(): string[] {
    return [`device ${BROWSER_DEVICE} of ${process.pid}`];
  }

  async open(_: string, signal: AbortSignal): Promise<Device> {
    this.starting ??= this.start().catch((error: unknown) => {
      this.starting = undefined;
      throw error;
    });
    return (await abortable(this.starting, signal)).device;
  }

  async close(): Promise<void> {
    await (await this.starting?.catch(() => undefined))?.browser.close();
  }

  private async start(): Promise<{ browser: Browser; device: Device }> {
    const executablePath = await findChrome(this.context.env);
    const { chromium } = await import('playwright-core');
    const browser = await chromium
      .launch({
        executablePath,
        args: [DISABLE_FEATURES],
        timeout: START_TIMEOUT_MS,
        // Playwright turns the sandbox off unless told, and Chromium will not have it as root.
        chromiumSandbox: process.getuid?.() !== 0,
        // On these we end our runs first, and then the browser.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      })
      .catch((error: unknown) => {
        const message = `${executablePath} did not start (${shorten(oneLine(messageOf(error)), 300)}).`;
        throw newError.BROWSER_FAILED(message, 'Check that it starts by itself.');
      });
    browser.on('disconnected', () => (this.starting = undefined));
    return {
      browser,
      device: new BrowserDevice(browser.version(), new Tabs(browser), new SiteLimit(browser)),
    };
  }
}
