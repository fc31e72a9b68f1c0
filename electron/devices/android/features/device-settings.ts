import path from 'node:path';
import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import type { DeviceSettings, SystemSwitch, TransferOptions } from '../../device';
import { refusalIn } from '../adb/command-failure';
import type { Shell } from '../adb/shell';
import type { RunChanges } from '../run-changes';
import type { Files } from './files';

const switches = {
  'airplane mode': {
    command: ['cmd', 'connectivity', 'airplane-mode'],
    off: 'disable',
    on: 'enable',
    since: 9,
  },
  'dark mode': { command: ['cmd', 'uimode', 'night'], off: 'no', on: 'yes', since: 10 },
};
const PROVIDERS = ['gps', 'network', 'fused'];
const MEDIA_FOLDER = '/sdcard/Pictures';

export class AndroidDeviceSettings implements DeviceSettings {
  private mocksLocation = false;

  constructor(
    private readonly shell: Shell,
    private readonly files: Files,
    private readonly changes: RunChanges,
  ) {}

  async isOn(name: SystemSwitch, signal: AbortSignal): Promise<boolean> {
    const { command, since, on } = switches[name];
    return (await this.run(command, since, signal)).includes(on);
  }

  async turn(name: SystemSwitch, on: boolean, signal: AbortSignal): Promise<void> {
    const { command, since, ...words } = switches[name];
    if (this.changes.isRunning && this.changes.isTest)
      await this.changes.record({ kind: 'switch', name, was: await this.isOn(name, signal) }, signal);
    await this.run([...command, on ? words.on : words.off], since, signal);
  }

  async locate(place: string | undefined, signal: AbortSignal): Promise<void> {
    const forEachProvider = async (verb: string, ...rest: string[]): Promise<void> => {
      for (const provider of PROVIDERS)
        await this.run(['cmd', 'location', 'providers', verb, provider, ...rest], 12, signal);
    };
    if (!this.mocksLocation) {
      await this.run(['appops', 'set', 'com.android.shell', 'android:mock_location', 'allow'], 12, signal);
      await forEachProvider('add-test-provider');
      await forEachProvider('set-test-provider-enabled', 'true');
    }
    this.mocksLocation = false;
    if (place === undefined) return forEachProvider('remove-test-provider');
    await forEachProvider('set-test-provider-location', '--location', place.replace(/\s/g, ''));
    this.mocksLocation = true;
  }

  async addMedia(file: string, options: TransferOptions): Promise<string> {
    return (
      await this.files.push(file, `${MEDIA_FOLDER}/${path.basename(file)}`, { ...options, isMedia: true })
    ).path;
  }

  private async run(words: string[], sinceAndroid: number, signal: AbortSignal): Promise<string> {
    const { output, exitCode } = await this.shell.run(words, { signal });
    if (!exitCode && !/Exception|No shell command|Unknown command/.test(output)) return output;
    const command = words.slice(0, 3).join(' ');
    const message = `"${command}" answered ${quoted(output)}.`;
    throw (
      refusalIn(output, command) ??
      newError.SETTING_FAILED(message, `It needs Android ${sinceAndroid} or later.`)
    );
  }
}
