import { onTestFinished } from 'vitest';
import { ApiServer } from '../electron/api/server';
import { resultOf } from './served';

/** Calls the main process as the window does. */
export function apiOf(services) {
  const api = new ApiServer(services);
  onTestFinished(() => api.close());
  return async (method: string, params: unknown = null) => resultOf(await api.handle({ method, params }));
}
