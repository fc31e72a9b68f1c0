import { mkdtemp, rm, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Known, Profile, Routes } from '../../shared/devices';
import { TapwardenError } from '../../shared/errors';
import { quoted } from '../../shared/words';
import type { AndroidDevice } from '../devices/android/android-device';
import { downloadPortal, PORTAL_RELEASE } from '../devices/android/portal/download';
import type { Device } from '../devices/device';
import type { Environment } from '../home/data-folder';
import type { KnownDevices } from '../home/known-devices';
import type { DeviceHub } from './device-hub';

const ADDRESS = /^(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?$/i;
const MOST_REMEMBERED = 20;

function checked(address: string): string {
  if (ADDRESS.test(address.trim())) return address.trim();
  throw new TapwardenError(
    'USAGE',
    `${quoted(address)} is not an address.`,
    'Give one such as 192.168.1.20:5555.',
  );
}

/** Getting a device attached and equipped. */
export class Connections {
  constructor(
    private readonly devices: DeviceHub,
    private readonly store: KnownDevices,
    private readonly env: Environment,
  ) {}

  known(): Promise<Known> {
    return this.store.read();
  }

  /** Connects over the network or opens a device of another kind, remembers it, and gives the device. */
  async connect(address: string, signal: AbortSignal): Promise<Device> {
    if (!this.devices.needsAdb(address)) {
      const device = await this.devices.open(address, signal);
      await device.connect(signal);
      if (!device.simulated)
        await this.store.update(({ added }) => ({ added: [...new Set([...added, device.id])] }));
      return device;
    }
    const id = await (await this.devices.real()).server.connectTo(checked(address), signal);
    // adb also says "already connected" of a link that has died.
    const device = await this.devices.open(id, signal);
    await this.store.update(({ remembered }) => ({
      remembered: [...new Set([id, ...remembered])].slice(0, MOST_REMEMBERED),
    }));
    return device;
  }

  async pair(address: string, code: string, signal: AbortSignal): Promise<void> {
    const digits = code.replace(/\s/g, '');
    if (!/^\d{6}$/.test(digits))
      throw new TapwardenError('USAGE', 'A pairing code has six digits.', 'Read it off the phone again.');
    await (await this.devices.real()).server.pair(checked(address), digits, signal);
  }

  /** Forgets an address, an added device or a profile. */
  forget(name: string): Promise<void> {
    return this.store.update(({ remembered, profiles, added }) => ({
      added: added.filter((id) => id !== name),
      remembered: remembered.filter((address) => address !== name),
      profiles: profiles.filter((profile) => profile.name !== name),
    }));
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
    throw new TapwardenError('USAGE', `There is no profile ${quoted(name)}.`, next);
  }

  /** Without an APK, one is downloaded only if the phone has no Portal. */
  async setUpPortal(id: string, apk: string | undefined, signal: AbortSignal): Promise<Routes> {
    if (apk !== undefined && !(await stat(apk).catch(() => undefined))?.isFile()) {
      throw new TapwardenError('USAGE', `${apk} is not a file.`, 'Check the path of the APK.');
    }
    return this.holding(id, signal, async (device) => {
      const needsDownload = apk === undefined && !(await device.addOns.installedPortal(signal));
      const folder = needsDownload ? await mkdtemp(path.join(os.tmpdir(), 'tapwarden-')) : undefined;
      const downloaded = folder && path.join(folder, 'portal.apk');
      try {
        if (downloaded)
          await downloadPortal(this.env.PORTAL_RELEASE_URL || PORTAL_RELEASE, downloaded, signal);
        await device.display.wake(signal);
        await device.addOns.setUpPortal(downloaded ?? apk, signal);
        return await device.connect(signal, { installs: false });
      } finally {
        if (folder) await rm(folder, { recursive: true, force: true });
      }
    });
  }

  setUpHelper(id: string, signal: AbortSignal): Promise<void> {
    return this.holding(id, signal, ({ addOns }) => addOns.setUpHelper(signal));
  }

  /** Removes what Tapwarden has put on a phone, and gives the packages. */
  cleanUp(id: string, anyPortal: boolean, signal: AbortSignal): Promise<string[]> {
    return this.holding(id, signal, ({ addOns }) => addOns.remove(anyPortal, signal));
  }

  async isDedicated(id: string, signal: AbortSignal): Promise<boolean> {
    return (await (await this.devices.openAndroid(id, signal)).parts.host.read()).dedicated === true;
  }

  /** The mark is the phone's, whatever its address. Without it, the helper's port closes at once. */
  async dedicate(id: string, dedicated: boolean, signal: AbortSignal): Promise<void> {
    const device = await this.devices.openAndroid(id, signal);
    await device.parts.host.update({ dedicated });
    if (!dedicated) await (await device.connected(signal)).helper.release();
  }

  private async holding<T>(
    id: string,
    signal: AbortSignal,
    work: (device: AndroidDevice) => Promise<T>,
  ): Promise<T> {
    const device = await this.devices.openAndroid(id, signal);
    const release = await this.devices.claim(id);
    return work(device).finally(release);
  }
}
