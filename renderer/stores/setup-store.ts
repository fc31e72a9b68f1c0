import pLimit from 'p-limit';
import { create } from 'zustand';
import type { Setup } from '#shared/contract';
import type { Settings } from '#shared/settings';
import { call } from '../api/client';
import { report } from '../ui/alert';
import { applyRetention } from './library-store';

export const useSetup = create<{ setup?: Setup }>(() => ({}));

/** Reads the settings as the window opens, and applies the one on retention. */
export async function loadSetup(): Promise<void> {
  useSetup.setState({ setup: await call('setup.read', null) });
  applyRetention().catch(report);
}

const mutex = pLimit(1);

/** Changes the settings as they are now. A file that cannot be read is left alone, and only the window changes. */
export const changeSettings = (change: Partial<Settings>): Promise<void> =>
  mutex(async () => {
    const setup = await call('setup.read', null);
    if (setup.problem?.code !== 'INVALID_SETTINGS')
      await saveSetup(setup.settings, { ...setup.settings, ...change });
    else
      useSetup.setState((shown) => ({
        setup: { ...setup, settings: { ...(shown.setup ?? setup).settings, ...change } },
      }));
  });

/** Only what differs from `base` is saved, so that another window's changes stay. */
export async function saveSetup(base: Settings, settings: Settings, key?: string): Promise<Setup> {
  const setup = await call('setup.save', { settings, key, base });
  useSetup.setState({ setup });
  return setup;
}
