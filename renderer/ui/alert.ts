import { create } from 'zustand';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';

/** The last error that has no place of its own to be shown. */
export const useAlert = create<{ alert?: ErrorInfo }>(() => ({}));

export const report = (error: unknown): void => useAlert.setState({ alert: errorInfoOf(error) });
export const dismissAlert = (): void => useAlert.setState({ alert: undefined });
