import { z } from 'zod';
import { androidCodeOf } from '#shared/actions/android-keys';
import type { Chord, Key } from '#shared/actions/keys';
import type { Screen } from '#shared/screen/model';
import { isHomeScreen, isSystemDialog } from '#shared/screen/system-apps';
import { quoted } from '#shared/text';
import { parseDump, screenOfDump } from '../../android/hierarchy/dump-parser';
import type { Diagnostics, Links, SystemSwitch } from '../../device';
import { requireOneLine } from '../w3c-actions';
import { failsAs } from '../appium-apps';
import { shaped } from '../client';
import { activeField } from '../elements';
import { PhoneDevice } from '../phone-device';
import { PhoneVideo } from '../phone-video';
import { capOf } from '../server';
import { TouchInput } from '../touch-input';
import { orientedAs } from '../webdriver-device';
import { AndroidApps, androidPermissions } from './android-apps';
import { Logcat } from './logcat';

const META_STATES = { shift: 0x1, alt: 0x2, ctrl: 0x1000, meta: 0x10000 };
/** The driver says only whether the keyboard is shown. */
const KEYBOARD_SHARE = 0.42;

class AndroidInput extends TouchInput {
  override async pressKeys(keys: Key[], signal: AbortSignal): Promise<void> {
    for (const key of keys) await this.pressChord({ held: [], key }, signal);
  }

  override async pressChord({ held, key }: Chord, signal: AbortSignal): Promise<void> {
    const metastate = held.reduce((all, name) => all | META_STATES[name], 0);
    await this.session.input(
      'execute/sync',
      { script: 'mobile: pressKey', args: [{ keycode: androidCodeOf(key), metastate }] },
      signal,
    );
  }

  async clearField(signal: AbortSignal): Promise<void> {
    await this.session.input(`${await activeField(this.session, signal)}/clear`, {}, signal);
  }
}

/** An Android device through Appium's UiAutomator2 driver, where adb cannot reach it. */
export class AppiumAndroidDevice extends PhoneDevice {
  readonly description = 'an Android device';
  readonly input = new AndroidInput(this.session);
  readonly touch = this.input;
  readonly apps = new AndroidApps(this.session, 'appId', this.options.saveCaps);
  readonly permissions = androidPermissions(this.session);
  readonly video = new PhoneVideo(this.session, {});
  protected readonly locationCommands: [string, string] = [
    'mobile: setGeolocation',
    'mobile: resetGeolocation',
  ];

  readonly links: Links = {
    open: async (url, { app }, signal) => {
      await this.session
        .input('execute/sync', { script: 'mobile: deepLink', args: [{ url, package: app }] }, signal)
        .catch(failsAs('LAUNCH_FAILED', `${quoted(url)} was not opened`));
    },
  };

  override readonly diagnostics: Diagnostics = {
    system: async (signal) => ({
      ...(await this.system(signal)),
      density: Number(capOf(this.session.caps, 'deviceScreenDensity')) || undefined,
    }),
    versionOf: (app, signal) => this.apps.versionOf(app, signal),
    watchLog: (listener, signal) => new Logcat(this.session, listener, signal, ['logcat']),
    isOwnSurface: (app) => isHomeScreen(app) || isSystemDialog(app) || app === 'com.android.systemui',
  };

  protected async readScreen(signal: AbortSignal): Promise<Screen> {
    const size = await this.measure(signal);
    const dump = parseDump(Buffer.from(await this.sourceText(signal)));
    // The source's own size leaves out the navigation bar.
    const { width, height } = orientedAs(dump, size);
    const hasFocus = dump.nodes.some(({ flags }) => flags.includes('focused'));
    const isShown =
      hasFocus && (await this.session.extension('mobile: isKeyboardShown', {}, signal)) === true;
    const keyboard: Screen['keyboard'] = isShown
      ? [[0, Math.round(height * (1 - KEYBOARD_SHARE)), width, height]]
      : [];
    return screenOfDump({ ...dump, width, height }, { keyboard });
  }

  protected override async type(text: string, signal: AbortSignal): Promise<void> {
    requireOneLine(text);
    // Key events exist only for ASCII.
    if (/^[ -~]*$/.test(text)) await this.input.typeKeys(text, signal);
    else await this.session.input('execute/sync', { script: 'mobile: type', args: [{ text }] }, signal);
  }

  protected angleOf(degrees: number): number {
    return degrees;
  }

  protected async openNotifications(signal: AbortSignal): Promise<void> {
    await this.session.extension('mobile: openNotifications', {}, signal);
  }

  protected async isOn(name: SystemSwitch, signal: AbortSignal): Promise<boolean> {
    if (name === 'dark mode')
      return (await this.session.extension('mobile: getUiMode', { mode: 'night' }, signal)) === 'yes';
    const state = await this.session.extension(
      'mobile: getConnectivity',
      { services: 'airplaneMode' },
      signal,
    );
    return shaped(z.object({ airplaneMode: z.boolean() }), state).airplaneMode;
  }

  protected turn(name: SystemSwitch, on: boolean, signal: AbortSignal): Promise<unknown> {
    return name === 'dark mode'
      ? this.session.extension('mobile: setUiMode', { mode: 'night', value: on ? 'yes' : 'no' }, signal)
      : this.session.extension('mobile: setConnectivity', { airplaneMode: on }, signal);
  }
}
