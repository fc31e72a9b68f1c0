import { useEffect, useState } from 'react';
import { type Problem, TapwardenError } from '../../shared/errors';
import type { FrameFiles } from '../../shared/runs/events';
import type { Frame } from '../../shared/screen/model';
import { call } from '../api/client';

interface Loaded {
  frame?: Frame;
  problem?: Problem;
  /** False while the previous frame is still shown, which keeps stepping free of flicker. */
  current: boolean;
}

export function useSavedFrame(run: string | undefined, files: FrameFiles | undefined): Loaded {
  const [loaded, setLoaded] = useState<Omit<Loaded, 'current'> & { tree?: string }>({});
  const { tree, image } = files ?? {};
  useEffect(() => {
    if (run === undefined || tree === undefined) return;
    let wanted = true;
    void call('runs.frame', { run, files: { tree, image } })
      .then(
        (frame) => ({ frame }),
        (error: unknown) => ({ problem: TapwardenError.from(error).problem }),
      )
      .then((result) => wanted && setLoaded({ ...result, tree }));
    return () => {
      wanted = false;
    };
  }, [run, tree, image]);
  return tree === undefined ? { current: true } : { ...loaded, current: loaded.tree === tree };
}
