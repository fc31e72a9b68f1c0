import { EventEmitter, once } from 'node:events';
import path from 'node:path';
import { PRACTICE_DEVICE, type PracticeProfile } from '../../shared/devices';
import helperBuild from '../../shared/snapshot-helper.json' with { type: 'json' };
import { offer } from '../system/thread';
import { DeviceTable, openServerDoor } from './adb/adb-server';
import { openDeviceDoor } from './adb/adbd';
import type { Listener } from './adb/listen';
import { servicesOf } from './adb/services';
import { Phone } from './phone';
import { profiles } from './profiles';
import { StateFile } from './state-file';

const doors = new Map<number, Listener>();
const closings = new EventEmitter();

function keep(door: Listener): number {
  doors.set(door.port, door);
  return door.port;
}

export const jobs = offer({
  async openBuiltIn(home: string): Promise<number> {
    const phone = new Phone(new StateFile(path.join(home, 'practice-phone.json')));
    phone.state.installed[helperBuild.package] = helperBuild.versionCode;
    const attached = { serial: PRACTICE_DEVICE, state: 'device', services: servicesOf(phone) };
    return keep(await openServerDoor(new DeviceTable([attached])));
  },
  openConnectable: async (port: number, profile: PracticeProfile): Promise<number> =>
    keep(await openDeviceDoor(servicesOf(new Phone().useProfile(profiles[profile])), port)),
  untilClosed: (port: number): Promise<unknown> => once(closings, String(port)),
  async close(port: number): Promise<void> {
    await doors.get(port)?.close();
    doors.delete(port);
    closings.emit(String(port));
  },
});
