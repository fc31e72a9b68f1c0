import path from 'node:path';
import type { Settings } from '../../shared/settings';
import { deviceProviders } from '../devices/providers';
import { DeviceRegistry } from '../devices/registry';
import { Library } from '../runs/library/library';
import { RunStore } from '../runs/store/run-store';
import { AgentClients } from '../storage/agent-clients';
import { dataFolder } from '../storage/data-folder';
import { Keychain } from '../storage/keychain';
import { KnownDevices } from '../storage/known-devices';
import { Locks } from '../storage/locks';
import { LogFile } from '../storage/log-file';
import { Secrets } from '../storage/secrets';
import { SettingsFile } from '../storage/settings-file';
import type { Environment } from '../system/processes';
import { Connections } from './connections';
import { Preferences } from './preferences';

/** What the window and the command line both stand on. */
export interface Services {
  home: string;
  /** Where actions read and write files, unless a person gives a whole path. */
  files: string;
  log: LogFile;
  leases: Locks;
  preferences: Preferences;
  secrets: Secrets;
  devices: DeviceRegistry;
  connections: Connections;
  agents: AgentClients;
  runs: RunStore;
  library: Library;
}

export function createServices(env: Environment, providers = deviceProviders): Services {
  const home = dataFolder(env);
  const [keychain, leases] = [new Keychain(), new Locks(home)];
  const preferences = new Preferences(new SettingsFile(home), keychain, env);
  const known = new KnownDevices(home, leases);
  const secrets = new Secrets(env, keychain, leases);
  const settings = (): Promise<Settings> => preferences.settings();
  const devices = new DeviceRegistry({ home, env, settings, known, leases, secrets }, providers);
  const log = new LogFile(home, secrets.mask);
  const runs = new RunStore(home, leases, log, secrets);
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
