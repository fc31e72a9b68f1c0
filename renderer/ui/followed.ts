import { useEffect, useState } from 'react';
import { useHidden } from './hidden';
import { useLoaded } from './loaded';

const FOLLOW_EVERY_MS = 2000;

/** Loads again when `key` changes or the window gets the focus, and regularly while what it loads `isRunning`. */
export function useFollowed<Value>(
  key: string,
  load: () => Promise<Value>,
  isRunning?: (value: Value) => boolean,
): ReturnType<typeof useLoaded<Value>> & { reload: () => void } {
  const [loads, setLoads] = useState(0);
  const loaded = useLoaded(`${key} ${loads}`, load);
  const hidden = useHidden();
  const follows = !hidden && loaded.current && loaded.value !== undefined && isRunning?.(loaded.value);
  useEffect(() => {
    const reload = (): void => setLoads(loads + 1);
    const timer = follows ? setTimeout(reload, FOLLOW_EVERY_MS) : undefined;
    window.addEventListener('focus', reload);
    return () => {
      clearTimeout(timer);
      window.removeEventListener('focus', reload);
    };
  }, [follows, loads]);
  return { ...loaded, reload: () => setLoads(loads + 1) };
}
