import { useSyncExternalStore } from 'react';

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** Whether the window is hidden or minimised. Polling should stop while it is. */
export const useHidden = (): boolean => useSyncExternalStore(onVisibilityChange, () => document.hidden);
