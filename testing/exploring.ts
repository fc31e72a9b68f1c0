import { ExplorationRun } from '../electron/runner/explore/exploration-run';
import { RunManager } from '../electron/runner/run-manager';
import { flowRig } from './flows';
import { SERIAL, startTestPhone } from './test-phone';

export const TRIPS = 'com.example.trips';

/** The fewest steps that give each planted crash, by the method at the top of its stack. */
export const PLANTED = {
  'Help.showNotes': 2,
  'TripList.onLongClick': 2,
  'TripList.loadOlder': 3,
  'Search.encode': 3,
  'Search.normalise': 3,
  'Tickets.onSaveState': 4,
  'Bill.share': 4,
  'Avatar.initials': 4,
  'DayMap.centre': 5,
  'Dates.returnDate': 5,
  'Units.format': 5,
  'Export.write': 5,
};

/** The practice phone answers a dump at once, where the helper waits for an idle screen. */
function readByDumps(device) {
  device.withoutHelper();
  delete device.phone.state.installed['com.mobilerun.portal'];
  return device;
}

/** A rig that also explores. */
export async function exploreRig({ device = undefined, ...options } = {}) {
  const world = await flowRig({ ...options, device: readByDumps(device ?? (await startTestPhone())) });
  const stopping = new AbortController();
  const open = (request, host = {}) => {
    const manager = new RunManager(world.services, { signal: stopping.signal, ...host });
    return ExplorationRun.open(manager, { devices: [SERIAL], seed: 1, ...request }, stopping.signal).then(
      (run) => ({ run, manager }),
    );
  };
  return { ...world, open, explore: async (request, host?) => (await open(request, host)).run.run() };
}

export const SHOP_SETUP = `appId: com.example.shop
---
- launchApp
- tapOn: Email
- inputText: demo@example.com
- tapOn: Password
- inputText: \${secret.PASSWORD}
- tapOn: Sign in
`;
