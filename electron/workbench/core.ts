import path from 'node:path';
import { serverFile } from '../devices/android/scrcpy/server-file';
import { AgentClients } from '../home/agent-clients';
import { dataFolder, type Environment } from '../home/data-folder';
import { Keychain } from '../home/keychain';
import { KnownDevices } from '../home/known-devices';
import { Leases } from '../home/leases';
import { LogFile } from '../home/log-file';
import { Secrets } from '../home/secrets';
import { SettingsFile } from '../home/settings-file';
import { Library } from '../runs/library';
import { RunStore } from '../runs/run-store';
import { Connections } from './connections';
import { DeviceHub } from './device-hub';
import { Preferences } from './preferences';

/** What the window and the command line both stand on. */
export interface Core {
  home: string;
  /** Where actions read and write files, unless a person gives a whole path. */
  files: string;
  log: LogFile;
  leases: Leases;
  preferences: Preferences;
  secrets: Secrets;
  devices: DeviceHub;
  connections: Connections;
  agents: AgentClients;
  runs: RunStore;
  library: Library;
}

export function createCore(env: Environment): Core {
  const home = dataFolder(env);
  const [keychain, leases] = [new Keychain(), new Leases(home)];
  const preferences = new Preferences(new SettingsFile(home), keychain, env);
  const known = new KnownDevices(home, leases);
  const devices = new DeviceHub(home, env, async () => (await preferences.settings()).adb, leases, known, {
    scrcpyServer: (signal) => serverFile(env, home, signal),
    rootModeOf: async (serial) =>
      (await known.read()).profiles.findLast(({ device, rootMode }) => device === serial && rootMode)
        ?.rootMode,
    isHelperEnabled: () => preferences.isHelperEnabled(),
    recordOf: async (phone) => (await known.read()).phones?.[phone] ?? {},
    updateRecord: (phone, change) =>
      known.update(({ phones }) => ({ phones: { ...phones, [phone]: { ...phones?.[phone], ...change } } })),
  });
  const secrets = new Secrets(env, keychain, leases);
  const log = new LogFile(home, (text) => secrets.concealer()(text));
  const runs = new RunStore(home, leases, log);
  return {
    home,
    files: path.join(home, 'files'),
    log,
    leases,
    preferences,
    secrets,
    devices,
    connections: new Connections(devices, known, env),
    agents: new AgentClients(home, leases),
    runs,
    library: new Library(home, runs, leases, secrets),
  };
}
