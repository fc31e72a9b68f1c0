import { diagnose } from '../../services/doctor';
import { selfTest } from '../../services/self-test';
import { forget, saveWebDriverDevice } from '../../services/webdriver-devices';
import type { ApiContext, AreaHandlers } from '../context';

export function connectionHandlers(context: ApiContext): AreaHandlers<'connections'> {
  const { services, runs, watcher, signal } = context;
  const { connections, devices } = services;
  return {
    'connections.known': () => connections.known(),
    'connections.saveProfile': (profile) => connections.saveProfile(profile).then(() => connections.known()),
    'connections.connect': async ({ address }) => {
      const { id, name, simulated } = await devices.add(address, signal);
      if (!devices.describe(id).discovered) watcher.restart();
      return { ...devices.describe(id), name, simulated };
    },
    'connections.saveWebDriver': async (request) => {
      const { id, simulated } = await saveWebDriverDevice(services, request, { signal, lasts: true });
      watcher.restart();
      return { ...devices.describe(id), simulated };
    },
    'connections.pair': ({ address, code }) => connections.pair(address, code, signal),
    'connections.forget': async ({ name }) => {
      const { added } = await connections.known();
      await forget(services, name);
      const known = await connections.known();
      if (known.added.length !== added.length || !devices.describe(name).discovered) watcher.restart();
      return known;
    },
    'connections.diagnose': ({ device }) => diagnose(services, device, signal),
    'connections.setUpPortal': ({ device, apk }) => connections.setUpPortal(device, apk, signal),
    'connections.setUpHelper': ({ device }) => connections.setUpHelper(device, signal),
    'connections.cleanUp': ({ device }) => connections.cleanUp(device, false, signal),
    'connections.isDedicated': ({ device }) => connections.isDedicated(device, signal),
    'connections.dedicate': ({ device, dedicated }) => connections.dedicate(device, dedicated, signal),
    'connections.selfTest': async ({ device }) => {
      await runs.manual.end(device);
      return selfTest(services, device, signal);
    },
  };
}
