import { type DeviceInfo, type DeviceList, PRACTICE_DEVICE } from '../../shared/devices';
import { TapwardenError } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import { adbLocation } from '../devices/android/adb-location';
import { AdbServer } from '../devices/android/adb-server';
import type { AndroidDevice, Equipment } from '../devices/android/android-device';
import { AndroidDevices } from '../devices/android/android-devices';
import type { Device } from '../devices/device';
import type { Environment } from '../home/data-folder';
import { holderInWords, type Leases, type Release } from '../home/leases';
import { type Door, startBuiltInPhone } from '../practice/start';

const practiceInfo: DeviceInfo = {
  id: PRACTICE_DEVICE,
  name: 'Practice phone',
  simulated: true,
  state: 'device',
};

/** Every device by its id: those of the user's adb server, and the built-in practice phone. */
export class DeviceHub {
  private attached?: { address: string; devices: AndroidDevices };
  private practice?: Promise<{ door: Door; devices: AndroidDevices }>;
  private readonly equipment: Equipment;

  constructor(
    private readonly home: string,
    private readonly env: Environment,
    private readonly adbSettings: () => Promise<Settings['adb']>,
    private readonly leases: Leases,
    equipment: Omit<Equipment, 'isDrivenElsewhere'>,
  ) {
    this.equipment = { ...equipment, isDrivenElsewhere: (id) => this.isDrivenElsewhere(id) };
  }

  async open(id: string, signal: AbortSignal): Promise<AndroidDevice> {
    return (await this.serverOf(id)).open(id, signal);
  }

  /** One try at getting a device back whose link has dropped. False if another has taken its place. */
  async reopen(device: Device, signal: AbortSignal): Promise<boolean> {
    return (await (await this.serverOf(device.id)).reopen(device.id, signal)) === device;
  }

  /** The right to act on a device, which one process has at a time. */
  async claim(id: string): Promise<Release> {
    const releases: Release[] = [];
    const release = async (): Promise<void> => {
      for (const each of releases.splice(0).reverse()) await each();
    };
    try {
      for (const name of await this.leasesOf(id)) {
        const taken = await this.leases.take(name);
        if (typeof taken !== 'function') {
          const message = `${id} is being driven by ${holderInWords(taken)}.`;
          throw new TapwardenError('DEVICE_BUSY', message, 'Wait for that to end, or stop it.');
        }
        releases.push(taken);
      }
      return release;
    } catch (error) {
      await release();
      throw error;
    }
  }

  async list(signal: AbortSignal): Promise<DeviceList> {
    try {
      return withPractice({ devices: await (await this.real()).list(signal) });
    } catch (error) {
      return withPractice({ devices: [], problem: TapwardenError.from(error).problem });
    }
  }

  async watch(onChange: (list: DeviceList) => void, signal: AbortSignal): Promise<void> {
    onChange(withPractice({ devices: [] }));
    try {
      await (await this.real()).watch((list) => onChange(withPractice(list)), signal);
    } catch (error) {
      onChange(withPractice({ devices: [], problem: TapwardenError.from(error).problem }));
    }
  }

  /** Leaves each phone as it was found. */
  async close(): Promise<void> {
    const [attached, starting] = [this.attached, this.practice];
    this.attached = this.practice = undefined;
    const practice = await starting;
    await Promise.all([attached?.devices.close(), practice?.devices.close()]);
    await practice?.door.close();
  }

  async real(): Promise<AndroidDevices> {
    const location = adbLocation(this.env, await this.adbSettings());
    const address = JSON.stringify(location);
    if (this.attached?.address !== address) {
      void this.attached?.devices.close();
      this.attached = { address, devices: new AndroidDevices(new AdbServer(location), this.equipment) };
    }
    return this.attached.devices;
  }

  /** One for its serial, and one for the phone itself, which may be attached by USB and by Wi-Fi at once. */
  private async leasesOf(id: string): Promise<string[]> {
    if (id === PRACTICE_DEVICE) return [`device ${id}`];
    const { host, port } = adbLocation(this.env, await this.adbSettings());
    const hardware = this.attached?.devices.hardwareKeys.get(id);
    const server = `${host === 'localhost' ? '127.0.0.1' : host}:${port}`;
    return [`device ${server} ${id}`, ...(hardware ? [`phone ${hardware}`] : [])];
  }

  private async isDrivenElsewhere(id: string): Promise<boolean> {
    const holders = await Promise.all((await this.leasesOf(id)).map((name) => this.leases.holderOf(name)));
    return holders.some((holder) => holder && holder.pid !== process.pid);
  }

  private serverOf(id: string): Promise<AndroidDevices> {
    return id === PRACTICE_DEVICE ? this.builtIn() : this.real();
  }

  private async builtIn(): Promise<AndroidDevices> {
    this.practice ??= startBuiltInPhone(this.home).then((door) => {
      const server = new AdbServer({ host: '127.0.0.1', port: door.port, binaries: [] });
      return { door, devices: new AndroidDevices(server, this.equipment) };
    });
    return (await this.practice).devices;
  }
}

function withPractice({ devices, problem }: DeviceList): DeviceList {
  return { devices: [...devices.filter(({ id }) => id !== PRACTICE_DEVICE), practiceInfo], problem };
}
