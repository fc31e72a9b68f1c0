import { onTestFinished } from 'vitest';
import { openDeviceDoor } from '../../electron/practice/adb/device-door';
import { freePort, start } from '../processes';
import { find } from '../requirements';
import { scratchFolder } from '../rig';

/** A real adb server of the test's own, connected to a practice phone. Both end with the test. */
export async function behindRealAdb(services) {
  const home = scratchFolder();
  const env = {
    TAPWARDEN_HOME: home,
    HOME: home,
    ANDROID_ADB_SERVER_PORT: String(await freePort()),
    ADB_EMU: '0',
    ADB_USB: '0',
    ADB_MDNS: '0',
  };
  const adb = (...args) => start(find.adb(), args, env).ended;
  const door = await openDeviceDoor(services);
  onTestFinished(() => adb('kill-server').then(door.close));
  const serial = `127.0.0.1:${door.port}`;
  const { stdout, stderr } = await adb('connect', serial);
  if (!stdout.startsWith('connected')) throw new Error(`adb did not connect: ${stdout}${stderr}`);
  await adb('-s', serial, 'wait-for-device');
  return { env, serial };
}
