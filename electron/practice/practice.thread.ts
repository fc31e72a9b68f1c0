import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { PRACTICE_DEVICE, type PracticeProfile } from '#shared/devices';
import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };
import { expose } from '../system/thread';
import { DeviceTable, startAdbServer } from './adb/adb-server';
import { startAdbd } from './adb/adbd';
import type { Listener } from './adb/listen';
import { servicesOf } from './adb/services';
import { IPhone } from './iphone/iphone';
import { serveIphone } from './iphone/server';
import { Phone } from './phone';
import { profiles } from './profiles';
import { StateFile } from './state-file';

const endpoints = new Map<number, Listener>();
const closings = new EventEmitter();

function keep(listener: Listener): number {
  endpoints.set(listener.port, listener);
  return listener.port;
}

export const jobs = expose({
  async openBuiltIn(home: string): Promise<number> {
    const phone = new Phone(new StateFile(path.join(home, 'practice-phone.json')));
    phone.state.installed[helperBuild.package] = helperBuild.versionCode;
    const attached = { serial: PRACTICE_DEVICE, state: 'device', services: servicesOf(phone) };
    return keep(await startAdbServer(new DeviceTable([attached])));
  },
  openConnectable: async (port: number, profile: PracticeProfile): Promise<number> =>
    keep(await startAdbd(servicesOf(new Phone().useProfile(profiles[profile])), port)),
  /** Without a data folder, it is a fresh one. */
  openIphone: async (port: number, home?: string): Promise<number> =>
    keep(
      await serveIphone(
        new IPhone(home === undefined ? undefined : new StateFile(path.join(home, 'practice-iphone.json'))),
        port,
      ),
    ),
  untilClosed: (port: number): Promise<unknown> => once(closings, String(port)),
  async close(port: number): Promise<void> {
    await endpoints.get(port)?.close();
    endpoints.delete(port);
    closings.emit(String(port));
  },
});
