import { requireFeature, type SystemSwitch } from '../devices/device';
import { type Executor, type Executors, resultMessage } from './executor';

const flip =
  (name: SystemSwitch): Executor<'dark_mode' | 'airplane_mode'> =>
  async ({ state }, { device, signal }) => {
    const deviceSettings = requireFeature(device, 'deviceSettings');
    const on = state ? state === 'on' : !(await deviceSettings.isOn(name, signal));
    await deviceSettings.turn(name, on, signal);
    return resultMessage(`It is ${on ? 'on' : 'off'}.`);
  };

export const deviceSettingExecutors = {
  airplane_mode: flip('airplane mode'),
  dark_mode: flip('dark mode'),
  set_location: ({ place }, { device, signal }) =>
    requireFeature(device, 'deviceSettings')
      .locate(place, signal)
      .then(() => resultMessage('Set.')),
  add_media: async ({ path }, { device, signal, hostPath, onProgress }) => {
    const saved = await requireFeature(device, 'deviceSettings').addMedia(await hostPath(path), {
      signal,
      onProgress,
    });
    return resultMessage(`It is at ${saved}.`);
  },
} satisfies Partial<Executors>;
