import { newError } from '#shared/errors';
import type { Run } from '#shared/runs/fold';
import { repeatOf } from '#shared/runs/repeat';
import { call } from '../../../api/client';
import { show } from '../../../stores/app-store';
import { askToNotify } from '../../../stores/attention';
import { choose, useDevices } from '../../../stores/device-store';
import { flowOptions } from '../../../stores/test-runs';
import { dismissAlert } from '../../../ui/alert';

/** On the run's own device if that is ready, else on the chosen one. */
export async function runAgain(id: string, { start }: Run): Promise<void> {
  const { list, chosen } = useDevices.getState();
  const device = list.devices.find((each) => each.id === start.device.id && !each.problem) ?? chosen;
  if (!device) throw newError.DEVICE_NOT_FOUND('No device is selected.', 'Choose one in the top bar.');
  dismissAlert();
  askToNotify();
  const { method, params } = repeatOf(start, await call('runs.annotations', { run: id }), device.id);
  await call(method, method === 'flows.run' ? { ...params, ...flowOptions() } : params);
  choose(device);
  show('device');
}
