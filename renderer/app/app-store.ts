import { create } from 'zustand';
import { type Problem, TapwardenError } from '../../shared/errors';

export type View = 'device' | 'runs' | 'tests' | 'dump';
type Dialog = 'settings' | 'wifi' | 'doctor' | 'actions';

interface AppState {
  view: View;
  dialog?: Dialog;
  /** The last thing that went wrong and has no place of its own to be shown. */
  alert?: Problem;
}

export const useApp = create<AppState>(() => ({ view: 'device' }));

export const show = (view: View): void => useApp.setState({ view });
export const openDialog = (dialog: Dialog): void => useApp.setState({ dialog });
export const openSettings = (): void => openDialog('settings');
export const closeDialog = (): void => useApp.setState({ dialog: undefined });
export const report = (error: unknown): void =>
  useApp.setState({ alert: TapwardenError.from(error).problem });
export const dismissAlert = (): void => useApp.setState({ alert: undefined });
