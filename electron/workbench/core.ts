import { dataFolder, type Environment } from '../home/data-folder';
import { Keychain } from '../home/keychain';
import { Leases } from '../home/leases';
import { Secrets } from '../home/secrets';
import { SettingsFile } from '../home/settings-file';
import { RunStore } from '../runs/run-store';
import { DeviceHub } from './device-hub';
import { Preferences } from './preferences';

/** What the window and the command line both stand on. */
export interface Core {
  home: string;
  preferences: Preferences;
  secrets: Secrets;
  devices: DeviceHub;
  runs: RunStore;
}

export function createCore(env: Environment): Core {
  const home = dataFolder(env);
  const [keychain, leases] = [new Keychain(), new Leases(home)];
  const preferences = new Preferences(new SettingsFile(home), keychain, env);
  return {
    home,
    preferences,
    secrets: new Secrets(env, keychain),
    devices: new DeviceHub(home, env, async () => (await preferences.settings()).adb, leases),
    runs: new RunStore(home, leases),
  };
}
