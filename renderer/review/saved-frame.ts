import type { Problem } from '../../shared/errors';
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
const MOST_KEPT = 12;
const recent = new Map<string, Promise<Frame>>();

const keyOf = (run: string, { tree, image }: FrameFiles): string => [run, tree, image].join();

export function loadFrame(run: string, files: FrameFiles): Promise<Frame> {
  const key = keyOf(run, files);
  const frame = recent.get(key) ?? call('runs.frame', { run, files });
  recent.delete(key);
  recent.set(key, frame);
  frame.catch(() => recent.delete(key));
  for (const old of [...recent.keys()].slice(0, -MOST_KEPT)) recent.delete(old);
  return frame;
}

export function useSavedFrame(run: string | undefined, files: FrameFiles | undefined): SavedFrame {
  const wanted = run !== undefined && files ? ([run, files] as const) : undefined;
  const { value, problem, current } = useLoaded(
    wanted && keyOf(...wanted),
    async () => wanted && loadFrame(...wanted),
  );
  return { frame: value, problem, current };
}
