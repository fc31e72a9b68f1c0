import path from 'node:path';
import type { Settings } from '#shared/settings';
import { deviceProviders } from '../devices/providers';
import { DeviceRegistry } from '../devices/registry';
import { ExplorationStore } from '../runs/explorations/exploration-store';
import { Library } from '../runs/library/library';
import { RunStore } from '../runs/store/run-store';
import { SuiteStore } from '../runs/suites/suite-store';
import { AgentClients } from '../storage/agent-clients';
import { dataFolder } from '../storage/data-folder';
import { Drafts } from '../storage/drafts';
import { Keychain } from '../storage/keychain';
import { KnownDevices } from '../storage/known-devices';
import { Locks } from '../storage/locks';
import { LogFile } from '../storage/log-file';
import { BugsFile, SignOffsFile } from '../storage/release-files';
import { Secrets } from '../storage/secrets';
import { SettingsFile } from '../storage/settings-file';
import { ShareTokens } from '../storage/share-tokens';
import { TestsFile } from '../storage/tests-file';
import type { Environment } from '../system/processes';
import { Connections } from './connections';
import { Preferences } from './preferences';

/** What the window and the command line both use. */
export interface Services {
  home: string;
  env: Environment;
  /** Where actions read and write files, unless a person gives an absolute path. */
  files: string;
  log: LogFile;
  locks: Locks;
  preferences: Preferences;
  secrets: Secrets;
  devices: DeviceRegistry;
  connections: Connections;
  agents: AgentClients;
  shareTokens: ShareTokens;
  runs: RunStore;
  library: Library;
  drafts: Drafts;
  tests: TestsFile;
  suites: SuiteStore;
  explorations: ExplorationStore;
  signOffs: SignOffsFile;
  bugs: BugsFile;
  keychain: Keychain;
}

export function createServices(env: Environment, providers = deviceProviders): Services {
  const home = dataFolder(env);
  const [keychain, locks] = [new Keychain(), new Locks(home)];
  const preferences = new Preferences(new SettingsFile(home), keychain, env);
  const known = new KnownDevices(home, locks);
  const secrets = new Secrets(env, keychain, locks);
  const settings = (): Promise<Settings> => preferences.settings();
  const devices = new DeviceRegistry({ home, env, settings, known, locks, secrets }, providers);
  const log = new LogFile(home, secrets.mask);
  const runs = new RunStore(home, locks, log, secrets);
  return {
    home,
    env,
    files: path.join(home, 'files'),
    log,
    locks,
    preferences,
    secrets,
    devices,
    connections: new Connections(devices, known, env),
    agents: new AgentClients(home, locks),
    shareTokens: new ShareTokens(home, locks),
    runs,
    library: new Library(home, runs, locks, secrets),
    drafts: new Drafts(home),
    tests: new TestsFile(home, locks),
    suites: new SuiteStore(home, locks),
    explorations: new ExplorationStore(home, locks, secrets),
    signOffs: new SignOffsFile(home, locks),
    bugs: new BugsFile(home, locks),
    keychain,
  };
}
