import { notSupported } from '../../shared/capabilities';
import { type DeviceInfo, type DeviceList, PRACTICE_DEVICE } from '../../shared/devices';
import { TapwardenError } from '../../shared/errors';
import type { Settings } from '../../shared/settings';
import { adbLocation } from '../devices/android/adb-location';
import { AdbServer } from '../devices/android/adb-server';
import { ANDROID, type AndroidDevice, type Equipment } from '../devices/android/android-device';
import { AndroidDevices } from '../devices/android/android-devices';
import { Browsers } from '../devices/browser/browsers';
import type { Device, DeviceKind } from '../devices/device';
import { Tunnels } from '../devices/tunnels';
import { Desktops } from '../devices/x11/desktops';
import type { Environment } from '../home/data-folder';
import type { KnownDevices } from '../home/known-devices';
import { holderInWords, type Leases, type Release } from '../home/leases';
import { type Door, startBuiltInPhone } from '../practice/start';

const practiceInfo: DeviceInfo = {
  id: PRACTICE_DEVICE,
  name: 'Practice phone',
  simulated: true,
  ...ANDROID,
  state: 'device',
};

/** Every device by its id: those of the user's adb server, the built-in practice phone, and the other kinds. */
export class DeviceHub {
  readonly tunnels = new Tunnels();
  /** Hears what the user should know about a device, such as that something was installed on it. */
  onNotice?: (text: string) => void;
  private readonly kinds: DeviceKind[];
  private attached?: { address: string; devices: AndroidDevices };
  private practice?: Promise<{ door: Door; devices: AndroidDevices }>;
  private readonly equipment: Equipment;

  constructor(
    private readonly home: string,
    private readonly env: Environment,
    private readonly adbSettings: () => Promise<Settings['adb']>,
    private readonly leases: Leases,
    private readonly known: KnownDevices,
    equipment: Omit<Equipment, 'isDrivenElsewhere' | 'notify'>,
  ) {
    this.equipment = {
      ...equipment,
      isDrivenElsewhere: (id) => this.isDrivenElsewhere(id),
      notify: (text) => this.onNotice?.(text),
    };
    this.kinds = [new Browsers(env), new Desktops(env)];
  }

  open(id: string, signal: AbortSignal): Promise<Device> {
    return this.kindOf(id)?.open(id, signal) ?? this.openAndroid(id, signal);
  }

  async openAndroid(id: string, signal: AbortSignal): Promise<AndroidDevice> {
    const other = this.kindOf(id)?.describe(id);
    if (other) throw notSupported(other.name, 'apps');
    return (await this.serverOf(id)).open(id, signal);
  }

  needsAdb(id: string): boolean {
    return id !== PRACTICE_DEVICE && !this.kindOf(id);
  }

  /** What kind of device an id stands for, whether or not it is there. */
  describe(id: string): DeviceInfo {
    if (id === PRACTICE_DEVICE) return practiceInfo;
    return this.kindOf(id)?.describe(id) ?? { id, name: id, simulated: false, ...ANDROID, state: 'device' };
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
    const withOthers = await this.completion();
    try {
      return withOthers({ devices: await (await this.real()).list(signal) });
    } catch (error) {
      return withOthers({ devices: [], problem: TapwardenError.from(error).problem });
    }
  }

  /** Until adb has answered, its devices are taken to be as in `last`. */
  async watch(
    onChange: (list: DeviceList) => void,
    signal: AbortSignal,
    last: DeviceList = { devices: [] },
  ): Promise<void> {
    const withOthers = await this.completion();
    if (signal.aborted) return;
    onChange(withOthers({ devices: last.devices }));
    try {
      await (await this.real()).watch((list) => onChange(withOthers(list)), signal);
    } catch (error) {
      onChange(withOthers({ devices: [], problem: TapwardenError.from(error).problem }));
    }
  }

  /** Leaves each phone as it was found. */
  async close(): Promise<void> {
    const [attached, starting] = [this.attached, this.practice];
    this.attached = this.practice = undefined;
    this.tunnels.closeAll();
    const practice = await starting;
    await Promise.all([
      attached?.devices.close(),
      practice?.devices.close(),
      ...this.kinds.map((kind) => kind.close()),
    ]);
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
    if (!this.needsAdb(id)) return [`device ${this.kindOf(id)?.lockOf(id) ?? id}`];
    const { host, port } = adbLocation(this.env, await this.adbSettings());
    const hardware = this.attached?.devices.hardwareKeys.get(id);
    const server = `${host === 'localhost' ? '127.0.0.1' : host}:${port}`;
    return [`device ${server} ${id}`, ...(hardware ? [`phone ${hardware}`] : [])];
  }

  private async isDrivenElsewhere(id: string): Promise<boolean> {
    const holders = await Promise.all((await this.leasesOf(id)).map((name) => this.leases.holderOf(name)));
    return holders.some((holder) => holder && holder.pid !== process.pid);
  }

  private kindOf(id: string): DeviceKind | undefined {
    return this.kinds.find((kind) => kind.describe(id));
  }

  /** Adds to adb's list the devices that it does not know. */
  private async completion(): Promise<(list: DeviceList) => DeviceList> {
    // A damaged file is reported by whatever asks for its addresses and profiles.
    const { added } = await this.known.read().catch(() => ({ added: [] }));
    const others = [PRACTICE_DEVICE, ...added].flatMap((id) => (this.needsAdb(id) ? [] : this.describe(id)));
    return ({ devices, problem }) => ({
      devices: [...devices.filter(({ id }) => this.needsAdb(id)), ...others],
      problem,
    });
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
