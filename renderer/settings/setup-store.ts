import { create } from 'zustand';
import type { Setup } from '../../shared/contract';
import type { Settings } from '../../shared/settings';
import { call } from '../api/client';
import { report } from '../app/app-store';
import { tidyRuns } from '../library/library-store';

export const useSetup = create<{ setup?: Setup }>(() => ({}));

/** Reads the settings as the window opens, and applies the one on retention. */
export async function loadSetup(): Promise<void> {
  useSetup.setState({ setup: await call('setup.read', null) });
  tidyRuns().catch(report);
}

export async function saveSetup(settings: Settings, key?: string): Promise<Setup> {
  const setup = await call('setup.save', { settings, key });
  useSetup.setState({ setup });
  return setup;
}
