import path from 'node:path';
import { PRACTICE_DEVICE } from '../../shared/devices';
import { openDeviceDoor } from './adb/device-door';
import type { Door } from './adb/listen';
import { DeviceRack, openServerDoor } from './adb/server-door';
import { servicesOf } from './adb/services';
import { Phone } from './phone';
import { StateFile } from './state-file';

export type { Door };

/** The built-in phone, behind an adb server of its own. It keeps its state in the data folder. */
export function startBuiltInPhone(home: string): Promise<Door> {
  const phone = new Phone(new StateFile(path.join(home, 'practice-phone.json')));
  return openServerDoor(
    new DeviceRack([{ serial: PRACTICE_DEVICE, state: 'device', services: servicesOf(phone) }]),
  );
}

/** A fresh phone for `adb connect`. */
export function startConnectablePhone(port: number): Promise<Door> {
  return openDeviceDoor(servicesOf(new Phone()), port);
}
