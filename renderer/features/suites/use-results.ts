import { useEffect, useState } from 'react';
import { useTestRuns } from '../../stores/test-runs';
import { useHidden } from '../../ui/hidden';
import { useLoaded } from '../../ui/loaded';

const FOLLOW_EVERY_MS = 2000;

/** Loads again when this window has a new result or gets the focus, and regularly while another process `isRunning`. */
export function useResults<Value>(
  key: string,
  load: () => Promise<Value>,
  isRunning?: (value: Value) => boolean,
): ReturnType<typeof useLoaded<Value>> & { reload: () => void } {
  const [loads, setLoads] = useState(0);
  const own = useTestRuns(({ suite }) => [suite?.id, suite?.results.length, suite?.isRunning].join());
  const loaded = useLoaded(`${key} ${own} ${loads}`, load);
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
