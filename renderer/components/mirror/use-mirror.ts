import { useEffect, useEffectEvent, useState } from 'react';
import { useHidden } from '../../ui/hidden';
import { ChangeWatch } from './change-watch';
import { play } from './player';

export interface Mirror {
  attach: (canvas: HTMLCanvasElement | null) => void;
  /** Width over height. Set only while video is playing. */
  ratio?: number;
  /** Why it is not playing, if it was meant to. */
  failure?: string;
}

const MAX_TRIES = 3;
const TRY_AGAIN_MS = 1000;

/** Live video while the window can be seen. `onChanged` is called when the screen has changed by itself. */
export function useMirror(device: string, wanted: boolean, onChanged: (() => void) | undefined): Mirror {
  const [canvas, attach] = useState<HTMLCanvasElement | null>(null);
  const [ratio, setRatio] = useState<number>();
  const [failure, setFailure] = useState<string>();
  const hidden = useHidden();
  const moved = useEffectEvent((watch: ChangeWatch) => watch.moved(onChanged));

  useEffect(() => {
    if (!canvas || !wanted || hidden || typeof VideoDecoder === 'undefined') return;
    const watch = new ChangeWatch(canvas);
    let stop: (() => void) | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;
    const halt = (): void => {
      stop?.();
      stop = undefined;
      watch.stop();
      clearTimeout(retry);
      setRatio(undefined);
    };
    const start = (tries: number): void => {
      stop = play(device, canvas, {
        onShape: setRatio,
        onPacket: () => moved(watch),
        onEnd: (reason, isWaiting) => {
          halt();
          setFailure(reason);
          if (isWaiting || tries < MAX_TRIES)
            retry = setTimeout(() => start(isWaiting ? 1 : tries + 1), TRY_AGAIN_MS);
        },
      });
    };
    start(1);
    return halt;
  }, [device, canvas, wanted, hidden]);

  return {
    attach,
    ratio,
    failure: typeof VideoDecoder === 'undefined' ? 'This browser cannot decode video.' : failure,
  };
}
