import type { conditionActions } from '../../shared/actions/condition-actions';
import { type SystemSwitch, partOf } from '../devices/device';
import { type Executor, saying } from './executor';

const flip =
  (name: SystemSwitch): Executor<'dark_mode' | 'airplane_mode'> =>
  async ({ state }, { device, signal }) => {
    const conditions = partOf(device, 'conditions');
    const on = state ? state === 'on' : !(await conditions.isOn(name, signal));
    await conditions.turn(name, on, signal);
    return saying(`It is ${on ? 'on' : 'off'}.`);
  };

export const conditionExecutors: { [Name in keyof typeof conditionActions]: Executor<Name> } = {
  airplane_mode: flip('airplane mode'),
  dark_mode: flip('dark mode'),
  set_location: ({ place }, { device, signal }) =>
    partOf(device, 'conditions')
      .locate(place, signal)
      .then(() => saying('Set.')),
  add_media: async ({ path }, { device, signal, hostPath, onProgress }) => {
    const saved = await partOf(device, 'conditions').addMedia(await hostPath(path), { signal, onProgress });
    return saying(`It is at ${saved}.`);
  },
};
