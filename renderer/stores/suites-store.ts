import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { show } from './app-store';

export interface SuitesPlace {
  tab: 'runs' | 'history' | 'release';
  /** The opened suite run. */
  suite?: string;
  /** The build of the release page, and the one that it is compared with. */
  build?: string;
  against?: string;
}

export const useSuites = create<SuitesPlace>(() => ({ tab: 'runs' }));

export function goToSuites(place: SuitesPlace): void {
  useSuites.setState(place, true);
  show('suites');
}

export const openSuite = (suite?: string): void => goToSuites({ tab: 'runs', suite });

/** The signer's name, and the unsigned comment on each build. They survive opening a run, and a restart. */
export const useSignOffDraft = create(
  persist<{ name: string; comments: Partial<Record<string, string>> }>(() => ({ name: '', comments: {} }), {
    name: 'sign-off',
  }),
);
