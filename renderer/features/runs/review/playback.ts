import { useEffect, useState } from 'react';
import { failingPosition, type Run } from '#shared/runs/fold';
import { useLibrary } from '../../../stores/library-store';

const SHOWN_FOR_MS = 1000;
const speeds = [1, 2, 4] as const;

const choose = (position: number | undefined): void => useLibrary.setState({ position });

export interface Playback {
  position: number;
  playing: boolean;
  speed: number;
  go: (position: number) => void;
  /** Stays at this step while the run continues. */
  stay: () => void;
  toggle: () => void;
  changeSpeed: () => void;
}

/** Where the viewer is in a run. It opens where the run went wrong, and keeps up with a live one from its end. */
export function usePlayback(run: Run): Playback {
  const last = Math.max(0, run.timeline.length - 1);
  // A run that was stopped or cut off is about its last step.
  const [first] = useState(
    () => run.ending && (failingPosition(run) ?? (run.ending.outcome === 'stopped' ? last : 0)),
  );
  const chosen = useLibrary((state) => state.position) ?? first;
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const [speed, setSpeed] = useState<number>(speeds[0]);
  const position = Math.min(chosen ?? last, last);
  const playing = wantsToPlay && position < last;

  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => choose(position + 1), SHOWN_FOR_MS / speed);
    return () => clearTimeout(timer);
  }, [playing, position, speed]);

  return {
    position,
    playing,
    speed,
    go: (wanted) => {
      setWantsToPlay(false);
      choose(wanted >= last && !run.ending ? undefined : Math.max(0, Math.min(last, wanted)));
    },
    stay: () => {
      setWantsToPlay(false);
      choose(position);
    },
    toggle: () => {
      choose(position === last ? 0 : position);
      setWantsToPlay(!playing);
    },
    changeSpeed: () => setSpeed(speeds.find((other) => other > speed) ?? speeds[0]),
  };
}
