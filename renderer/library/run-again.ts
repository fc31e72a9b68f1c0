import { TapwardenError } from '../../shared/errors';
import type { Run } from '../../shared/runs/fold';
import { repeatOf } from '../../shared/runs/repeat';
import { call } from '../api/client';
import { dismissAlert, show } from '../app/app-store';
import { choose, useDevices } from '../devices/device-store';
import { askToNotify } from '../live/attention';
import { flowMeans } from '../tests/tests-store';

/** On the run's own device if that is ready, else on the chosen one. */
export async function runAgain(id: string, { start }: Run): Promise<void> {
  const { list, chosen } = useDevices.getState();
  const device = list.devices.find((each) => each.id === start.device.id && !each.problem) ?? chosen;
  if (!device)
    throw new TapwardenError('DEVICE_NOT_FOUND', 'No device is chosen.', 'Choose one in the top bar.');
  dismissAlert();
  askToNotify();
  const { method, params } = repeatOf(start, await call('runs.annotations', { run: id }), device.id);
  await call(method, method === 'flows.run' ? { ...params, ...flowMeans() } : params);
  choose(device);
  show('device');
}
