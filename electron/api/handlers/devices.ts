import { parseDeviceAction } from '#shared/actions/parse';
import { newError } from '#shared/errors';
import { shorten } from '#shared/text';
import { ScreenReader } from '../../session/screen/screen-reader';
import type { ApiContext, AreaHandlers } from '../context';

const PROGRESS_INTERVAL_MS = 100;
const MAX_OUTPUT_LENGTH = 200_000;

export const deviceHandlers = ({
  services,
  runs,
  watcher,
  frames,
  mirrors,
  signal,
  notify,
}: ApiContext): AreaHandlers<'devices'> => ({
  'devices.list': () => watcher.list,
  'devices.observe': async ({ device: id, ifOpen }) => {
    const device = await services.devices.open(id, signal);
    if (ifOpen && device.rental?.isOpen() === false)
      throw newError.NO_SESSION('No session is open on this device.', 'A run starts one by itself.');
    await device.display?.wake(signal);
    return frames.add(device, await new ScreenReader(device, services.secrets).observe(signal));
  },
  'devices.release': async ({ device }) => {
    await runs.manual.end(device);
    const unlock = await services.devices.lock(device);
    await services.devices
      .open(device, signal)
      .then(({ rental }) => rental?.release())
      .finally(unlock);
  },
  'devices.lastFrame': ({ device }) => frames.last(device) ?? null,
  'devices.apps': async ({ device }) =>
    (await (await services.devices.open(device, signal)).apps?.launchable(signal))?.map(
      (app) => app.package,
    ) ?? [],
  'devices.act': async ({ device, frame, action }) => {
    let reportedAt = 0;
    const onProgress = (bytes: number): void => {
      if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = performance.now();
      notify({ type: 'progress', device, bytes });
    };
    const seen = frames.get(device, frame);
    const result = await runs.act(device, {
      action: parseDeviceAction(action),
      seen,
      host: { folder: services.files, onProgress },
    });
    const { words, message, output } = result;
    const error = result.status === 'refused' ? result.error : undefined;
    if (error && !output) throw error;
    const text =
      output && shorten(services.secrets.mask(output.text + (output.diagnostics ?? '')), MAX_OUTPUT_LENGTH);
    return { words, message, output: text, problem: error?.problem };
  },
  'devices.cancel': ({ device }) => runs.cancel(device),
  'devices.connect': async ({ device }) => (await services.devices.open(device, signal)).connect(signal),
  'devices.mirror': ({ device, on }) =>
    on ? mirrors.start(device, (stop) => services.devices.open(device, stop)) : mirrors.stop(device),
});
