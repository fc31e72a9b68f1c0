import { stat } from 'node:fs/promises';
import { notSupported } from '#shared/capabilities';
import type { Backends, Known, Profile } from '#shared/devices';
import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import { AndroidDevice } from '../devices/android/android-device';
import { downloadPortal, PORTAL_RELEASE } from '../devices/android/portal/download';
import type { DeviceRegistry } from '../devices/registry';
import type { KnownDevices } from '../storage/known-devices';
import { withTempFile } from '../system/files';
import type { Environment } from '../system/processes';

export class Connections {
  constructor(
    private readonly devices: DeviceRegistry,
    private readonly store: KnownDevices,
    private readonly env: Environment,
  ) {}

  known(): Promise<Known> {
    return this.store.read();
  }

  async pair(address: string, code: string, signal: AbortSignal): Promise<void> {
    const provider = this.devices.providerOf(address);
    if (!provider.pair) throw newError.USAGE(`${quoted(address)} is not an address.`);
    await provider.pair(address, code, signal);
  }

  forget(name: string): Promise<void> {
    return this.store.update(({ remembered, profiles, added, configs }) => ({
      configs: configs && Object.fromEntries(Object.entries(configs).filter(([id]) => id !== name)),
      added: added.filter((id) => id !== name),
      remembered: remembered.filter((address) => address !== name),
      profiles: profiles.filter((profile) => profile.name !== name),
    }));
  }

  /** Also ends its session, and forgets the profiles that name it. */
  async forgetDevice(id: string): Promise<void> {
    await this.devices.providerOf(id).forget?.(id);
    await this.forget(id);
    await this.store.update(({ profiles }) => ({ profiles: profiles.filter(({ device }) => device !== id) }));
  }

  /** Saving a name again for the same device keeps its root mode, unless another is given. */
  saveProfile({ name, device, rootMode }: Profile): Promise<void> {
    return this.store.update(({ profiles }) => {
      const earlier = profiles.find((profile) => profile.name === name && profile.device === device);
      return {
        profiles: [
          ...profiles.filter((profile) => profile.name !== name),
          { name, device, rootMode: rootMode ?? earlier?.rootMode },
        ],
      };
    });
  }

  async deviceOfProfile(name: string): Promise<string> {
    const { profiles } = await this.known();
    const device = profiles.find((profile) => profile.name === name)?.device;
    if (device !== undefined) return device;
    const next = `Profiles: ${profiles.map((profile) => profile.name).join(', ') || 'none'}. Make one with "tapwarden connect DEVICE -p NAME".`;
    throw newError.USAGE(`There is no profile ${quoted(name)}.`, next);
  }

  /** Without an APK, one is downloaded only if the phone has no Portal. */
  async setUpPortal(id: string, apk: string | undefined, signal: AbortSignal): Promise<Backends> {
    if (apk !== undefined && !(await stat(apk).catch(() => undefined))?.isFile()) {
      throw newError.USAGE(`${apk} is not a file.`, 'Check the path of the APK.');
    }
    return this.holding(id, signal, async (device) => {
      const needsDownload = apk === undefined && !(await device.addOns.installedPortal(signal));
      return withTempFile('portal.apk', async (file) => {
        if (needsDownload) await downloadPortal(this.env.PORTAL_RELEASE_URL || PORTAL_RELEASE, file, signal);
        await device.display.wake(signal);
        await device.addOns.setUpPortal(needsDownload ? file : apk, signal);
        return device.connect(signal, { installs: false });
      });
    });
  }

  setUpHelper(id: string, signal: AbortSignal): Promise<void> {
    return this.holding(id, signal, ({ addOns }) => addOns.setUpHelper(signal));
  }

  /** Removes what Tapwarden has put on a phone, and returns the packages. */
  cleanUp(id: string, anyPortal: boolean, signal: AbortSignal): Promise<string[]> {
    return this.holding(id, signal, ({ addOns }) => addOns.remove(anyPortal, signal));
  }

  async isDedicated(id: string, signal: AbortSignal): Promise<boolean> {
    return (await (await this.android(id, signal)).parts.host.read()).dedicated === true;
  }

  /** The mark is the phone's, whatever its address. Without it, the helper's port closes at once. */
  async dedicate(id: string, dedicated: boolean, signal: AbortSignal): Promise<void> {
    const device = await this.android(id, signal);
    await device.parts.host.update({ dedicated });
    if (!dedicated) await (await device.connected(signal)).helper.release();
  }

  /** Runs `work` with the phone locked. */
  async holding<T>(id: string, signal: AbortSignal, work: (device: AndroidDevice) => Promise<T>): Promise<T> {
    const device = await this.android(id, signal);
    const release = await this.devices.lock(id);
    return work(device).finally(release);
  }

  /** For what only an Android device has. */
  private async android(id: string, signal: AbortSignal): Promise<AndroidDevice> {
    const { name, platform } = this.devices.describe(id);
    const device = platform === 'android' && (await this.devices.open(id, signal));
    if (device instanceof AndroidDevice) return device;
    throw notSupported(name, 'apps');
  }
}
