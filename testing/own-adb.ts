import { freePort, start } from './processes';
import { find } from './requirements';
import { tempFolder } from './rig';

/** A home and a port for a real adb server that sees none of the machine's devices. The caller ends the server. */
export async function ownAdb() {
  const folder = tempFolder();
  const env = {
    TAPWARDEN_HOME: folder,
    HOME: folder,
    ANDROID_ADB_SERVER_PORT: String(await freePort()),
    ADB_EMU: '0',
    ADB_USB: '0',
    ADB_MDNS: '0',
  };
  const adb = (...args) => start(find.adb(), args, env).ended;
  return { adb, env, folder };
}
