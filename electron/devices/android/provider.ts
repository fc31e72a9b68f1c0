import {
  type DeviceInfo,
  deviceLabel,
  type DeviceList,
  failedFinding,
  type Finding,
  formatBackends,
  noteFinding,
  okFinding,
} from '#shared/devices';
import { newError, TapwardenError } from '#shared/errors';
import { count, quoted } from '#shared/text';
import type { DeviceProvider, ProviderContext } from '../provider';
import { ON_NETWORK } from './adb/disconnect-watch';
import { disconnected } from './adb/errors';
import { type AdbLocation, adbLocation } from './adb/location';
import { AdbServer } from './adb/server';
import { ANDROID, type AndroidDevice } from './android-device';
import { AndroidDevices } from './android-devices';

const ADDRESS = /^(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?$/i;

function validAddress(address: string): string {
  if (ADDRESS.test(address.trim())) return address.trim();
  throw newError.USAGE(`${quoted(address)} is not an address.`, 'Give one such as 192.168.1.20:5555.');
}

const codeOf = (error: unknown): string => TapwardenError.from(error).code;

/** The phones and emulators of the user's adb server. */
export class AdbProvider implements DeviceProvider {
  private current?: { address: string; devices: AndroidDevices };

  constructor(private readonly context: ProviderContext) {}

  describe(id: string): DeviceInfo {
    return { id, name: id, simulated: false, ...ANDROID, state: 'device', discovered: true };
  }

  async list(signal: AbortSignal): Promise<DeviceInfo[]> {
    return (await this.devices()).list(signal);
  }

  async watch(onChange: (list: DeviceList) => void, signal: AbortSignal): Promise<void> {
    return (await this.devices()).watch(onChange, signal);
  }

  async attach(address: string, signal: AbortSignal): Promise<string> {
    return (await this.devices()).server.connectTo(validAddress(address), signal);
  }

  async pair(address: string, code: string, signal: AbortSignal): Promise<void> {
    const digits = code.replace(/\s/g, '');
    if (!/^\d{6}$/.test(digits))
      throw newError.USAGE('A pairing code has six digits.', 'Check the code on the phone.');
    await (await this.devices()).server.pair(validAddress(address), digits, signal);
  }

  async open(id: string, signal: AbortSignal): Promise<AndroidDevice> {
    return (await this.devices()).open(id, signal);
  }

  async reconnect(id: string, signal: AbortSignal): Promise<AndroidDevice> {
    return (await this.devices()).reopen(id, signal);
  }

  readonly disconnectError = disconnected;

  /** One for the serial, and one for the phone itself, which may be attached by USB and by Wi-Fi at once. */
  async lockNames(id: string): Promise<string[]> {
    const { host, port } = await this.location();
    const hardware = this.current?.devices.hardwareKeys.get(id);
    return [`device ${host}:${port} ${id}`, ...(hardware ? [`phone ${hardware}`] : [])];
  }

  async diagnose(signal: AbortSignal): Promise<Finding[]> {
    try {
      const { length } = await this.list(signal);
      if (length > 0) return [okFinding('adb', `The server answers, with ${count(length, 'device')}.`)];
      const fix =
        'Plug a phone in with USB debugging on, or connect over Wi-Fi. Try another cable if it only charges.';
      return [noteFinding('adb', 'The server answers, and no device is attached.', fix)];
    } catch (error) {
      return [failedFinding('adb', TapwardenError.from(error))];
    }
  }

  async describeSetup(signal: AbortSignal): Promise<string[]> {
    const [server, devices] = await Promise.all([
      this.devices()
        .then(({ server }) => server.describe(signal))
        .catch(codeOf),
      this.list(signal).catch(() => []),
    ]);
    const lines = devices.map(async ({ id }) => {
      const text = await this.open(id, signal).then(
        (device) =>
          `${deviceLabel({ ...device.identity, name: device.identity.model })}. ${device.backends ? formatBackends(device.backends) : 'Its methods are not chosen yet.'}`,
        codeOf,
      );
      return `Device (${ON_NETWORK.test(id) ? 'network' : 'USB or emulator'}): ${text}`;
    });
    return [`adb: ${server}`, ...(lines.length > 0 ? await Promise.all(lines) : ['No device is attached.'])];
  }

  async close(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.devices.close();
  }

  private async location(): Promise<AdbLocation> {
    return adbLocation(this.context.env, (await this.context.settings()).adb);
  }

  /** The settings may name another server at any time. */
  private async devices(): Promise<AndroidDevices> {
    const location = await this.location();
    const address = JSON.stringify(location);
    if (this.current?.address !== address) {
      void this.current?.devices.close();
      this.current = {
        address,
        devices: new AndroidDevices(new AdbServer(location), this.context),
      };
    }
    return this.current.devices;
  }
}
