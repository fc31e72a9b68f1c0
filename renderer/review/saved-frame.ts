import type { Problem } from '../../shared/errors';
import { recentlyMade } from '../../shared/recent';
import type { FrameFiles } from '../../shared/runs/events';
import type { Frame } from '../../shared/screen/model';
import { call } from '../api/client';
import { useLoaded } from '../ui/loaded';

export interface SavedFrame {
  frame?: Frame;
  problem?: Problem;
  current: boolean;
}

// One step's screen after is the next one's screen before.
const frames = recentlyMade<Frame>(12);

const keyOf = (run: string, { tree, image }: FrameFiles): string => [run, tree, image].join();

export const loadFrame = (run: string, files: FrameFiles): Promise<Frame> =>
  frames(keyOf(run, files), () => call('runs.frame', { run, files }));

export function useSavedFrame(run: string | undefined, files: FrameFiles | undefined): SavedFrame {
  const wanted = run !== undefined && files ? ([run, files] as const) : undefined;
  const { value, problem, current } = useLoaded(
    wanted && keyOf(...wanted),
    async () => wanted && loadFrame(...wanted),
  );
  return { frame: value, problem, current };
}
