import { useTestRuns } from '../../stores/test-runs';
import { useFollowed } from '../../ui/followed';

/** Also loads again when this window has a new result. */
export const useResults: typeof useFollowed = (key, load, isRunning) => {
  const own = useTestRuns(({ suite }) => [suite?.id, suite?.results.length, suite?.isRunning].join());
  return useFollowed(`${key} ${own}`, load, isRunning);
};
