import { type DeviceInfo, PRACTICE_DEVICE } from '#shared/devices';
import { type Listener, startBuiltInPhone } from '../../practice/start';
import { AdbServer } from '../android/adb/server';
import { ANDROID } from '../android/android-device';
import { AndroidDevices } from '../android/android-devices';
import type { ServerFile } from '../android/scrcpy/server-file';
import type { Device } from '../device';
import type { DeviceProvider, ProviderContext } from '../provider';

const INFO: DeviceInfo = {
  id: PRACTICE_DEVICE,
  name: 'Practice phone',
  simulated: true,
  ...ANDROID,
  state: 'device',
};

/** The practice phone runs no Java, so any file will do, and nothing has to be downloaded. */
const SCRCPY_FILE: ServerFile = { version: '3.3.4', bytes: Buffer.from('scrcpy') };

/** The built-in practice phone: the Android driver on an adb server of its own. */
export class PracticeProvider implements DeviceProvider {
  private started?: Promise<{ listener: Listener; devices: AndroidDevices }>;

  constructor(private readonly context: ProviderContext) {}

  describe(id: string): DeviceInfo | undefined {
    return id === PRACTICE_DEVICE ? INFO : undefined;
  }

  list(): Promise<DeviceInfo[]> {
    return Promise.resolve([INFO]);
  }

  async open(id: string, signal: AbortSignal): Promise<Device> {
    return (await this.devices()).open(id, signal);
  }

  async reconnect(id: string, signal: AbortSignal): Promise<Device> {
    return (await this.devices()).reopen(id, signal);
  }

  lockNames(id: string): string[] {
    return [`device ${id}`];
  }

  async close(): Promise<void> {
    const { started } = this;
    this.started = undefined;
    const { listener, devices } = (await started) ?? {};
    await devices?.close();
    await listener?.close();
  }

  private async devices(): Promise<AndroidDevices> {
    this.started ??= startBuiltInPhone(this.context.home).then((listener) => {
      const server = new AdbServer({ host: '127.0.0.1', port: listener.port, binaries: [] });
      return {
        listener,
        devices: new AndroidDevices(server, this.context, () => Promise.resolve(SCRCPY_FILE)),
      };
    });
    return (await this.started).devices;
  }
}
