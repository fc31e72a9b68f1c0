import { create } from 'zustand';
import { type Problem, TapwardenError } from '../../shared/errors';

export type View = 'device' | 'runs';

interface AppState {
  view: View;
  settingsOpen: boolean;
  /** The last thing that went wrong and has no place of its own to be shown. */
  alert?: Problem;
}

export const useApp = create<AppState>(() => ({ view: 'device', settingsOpen: false }));

export const show = (view: View): void => useApp.setState({ view });
export const openSettings = (): void => useApp.setState({ settingsOpen: true });
export const report = (error: unknown): void =>
  useApp.setState({ alert: TapwardenError.from(error).problem });
export const dismissAlert = (): void => useApp.setState({ alert: undefined });
