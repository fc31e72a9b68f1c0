import { create } from 'zustand';
import type { ErrorInfo } from '#shared/errors';

export type View = 'device' | 'runs' | 'tests' | 'suites' | 'explore' | 'dump';
type Dialog = 'settings' | 'wifi' | 'others' | 'doctor' | 'actions' | 'palette';

interface AppState {
  view: View;
  dialog?: Dialog;
  /** The section or the action that the dialog opens at. */
  dialogAt?: string;
  /** The sheet is above any dialog. */
  shortcutsShown: boolean;
  /** Why the window could not be filled when it opened. */
  unconnected?: ErrorInfo;
  /** What the main process has told the user, such as that it installed something. */
  message?: string;
}

export const useApp = create<AppState>(() => ({ view: 'device', shortcutsShown: false }));

export const show = (view: View): void => useApp.setState({ view });
export const openDialog = (dialog: Dialog, dialogAt?: string): void => useApp.setState({ dialog, dialogAt });
export const showShortcuts = (shortcutsShown: boolean): void => useApp.setState({ shortcutsShown });
export const openSettings = (): void => openDialog('settings');
export const closeDialog = (): void => useApp.setState({ dialog: undefined });
export const showMessage = (message?: string): void => useApp.setState({ message });
