import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { show } from './app-store';

export interface ExplorePlace {
  /** The opened exploration, and the selected screen of its map. */
  exploration?: string;
  screen?: number;
}

export const useExplore = create<ExplorePlace>(() => ({}));

export function openExploration(exploration?: string): void {
  useExplore.setState({ exploration }, true);
  show('explore');
}

export const selectScreen = (screen?: number): void => useExplore.setState({ screen });

/** What was entered for the last exploration, because the next build is explored in the same way. */
export const useExploreDraft = create(
  persist(() => ({ address: '', limit: '500', setup: '' }), { name: 'explore' }),
);
