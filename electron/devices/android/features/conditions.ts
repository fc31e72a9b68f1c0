import { newError } from '#shared/errors';
import { poll } from '#shared/poll';
import { turnsFor } from '#shared/screen/model';
import type { Condition } from '#shared/suites/conditions';
import type { ConditionContext, DeviceSettings, Display } from '../../device';
import type { Shell } from '../adb/shell';
import type { RunChanges } from '../run-changes';
import { localesOf, setLocales } from './app-locales';

interface ConditionParts {
  shell: Shell;
  changes: RunChanges;
  deviceSettings: DeviceSettings;
  display: Display;
}

/** Each change is recorded before it is made, and read back after it, since the commands exit with 0 when they fail. */
export class AndroidConditions {
  private language?: { app: string; tag: string };

  constructor(private readonly parts: ConditionParts) {}

  async apply(
    { dark, fontScale, language, orientation, offline }: Condition,
    { app, screen }: ConditionContext,
    signal: AbortSignal,
  ): Promise<void> {
    const { shell, changes, deviceSettings, display } = this.parts;
    if (dark !== undefined) {
      await deviceSettings.turn('dark mode', dark, signal);
      confirm('dark mode', (await deviceSettings.isOn('dark mode', signal)) === dark);
    }
    if (fontScale !== undefined) {
      const read = (): Promise<string | undefined> => shell.setting('font_scale', signal, 'system');
      await changes.record({ kind: 'setting', name: 'font_scale', was: await read() }, signal);
      await shell.putSetting('font_scale', String(fontScale), signal, 'system');
      confirm('the font scale', Number(await read()) === fontScale);
    }
    if (orientation) {
      const turns = turnsFor(orientation, screen);
      await display.rotate(turns, signal);
      confirm('the orientation', (await shell.setting('user_rotation', signal, 'system')) === String(turns));
    }
    if (language) {
      if (!app)
        throw newError.SETTING_FAILED(
          'Android sets a language for one app, and the test names none.',
          'Put "appId:" in its header.',
        );
      await changes.record(
        { kind: 'locales', name: 'locales', app, was: await localesOf(shell, app, signal) },
        signal,
      );
      this.language = { app, tag: language };
      await this.keepLanguage(app, signal);
    }
    if (offline) await this.goOffline(signal);
  }

  /** Erasing an app's data also erases its language. */
  async keepLanguage(app: string, signal: AbortSignal): Promise<void> {
    if (this.language?.app !== app) return;
    const [{ shell }, { tag }] = [this.parts, this.language];
    await setLocales(shell, app, tag, signal);
    confirm('the language', (await localesOf(shell, app, signal)) === tag);
  }

  end(): void {
    this.language = undefined;
  }

  private async goOffline(signal: AbortSignal): Promise<void> {
    const { shell, changes, deviceSettings } = this.parts;
    if (shell.isWireless)
      throw newError.SETTING_FAILED(
        'This phone is connected over the network, so it could not be reached while it is offline.',
        'Connect it by USB.',
      );
    await deviceSettings.turn('airplane mode', true, signal);
    confirm('airplane mode', await deviceSettings.isOn('airplane mode', signal));
    // Android keeps Wi-Fi on in airplane mode if the owner has once chosen that.
    const hasWifi = async (): Promise<boolean> =>
      ['1', '2'].includes((await shell.setting('wifi_on', signal, 'global')) ?? '');
    if (!(await hasWifi())) return;
    await changes.record({ kind: 'wifi', name: 'wifi' }, signal);
    await shell.run(['svc', 'wifi', 'disable'], { signal });
    const { value } = await poll(hasWifi, {
      until: (isOn) => !isOn,
      timeoutMs: 3000,
      intervalMs: 200,
      signal,
    });
    confirm('Wi-Fi', !value);
  }
}

function confirm(name: string, isSet: boolean): void {
  if (!isSet)
    throw newError.SETTING_FAILED(
      `The phone did not change ${name}.`,
      'Some phones need "USB debugging (Security settings)" in Developer options.',
    );
}
