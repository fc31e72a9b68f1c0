import { useEffect, useEffectEvent } from 'react';

/** Calls `reload` now, whenever `key` changes, and whenever the person comes back to the window. Null pauses it. */
export function useReloadOnFocus(reload: () => unknown, key: unknown = ''): void {
  const reloadNow = useEffectEvent(reload);
  useEffect(() => {
    if (key === null) return;
    const listener = (): void => void reloadNow();
    listener();
    window.addEventListener('focus', listener);
    return () => window.removeEventListener('focus', listener);
  }, [key]);
}
