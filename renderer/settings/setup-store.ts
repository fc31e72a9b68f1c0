import { create } from 'zustand';
import type { Setup } from '../../shared/contract';
import type { Settings } from '../../shared/settings';
import { call } from '../api/client';

export const useSetup = create<{ setup?: Setup }>(() => ({}));

export async function loadSetup(): Promise<void> {
  useSetup.setState({ setup: await call('setup.read', null) });
}

export async function saveSetup(settings: Settings, key?: string): Promise<Setup> {
  const setup = await call('setup.save', { settings, key });
  useSetup.setState({ setup });
  return setup;
}
