import { type JSX, useEffect, useState } from 'react';
import type { EventOf } from '#shared/runs/events';
import { call } from '../../../api/client';
import { useLoaded, useMedia } from '../../../ui/loaded';
import { Failure } from '../../../ui/messages';

const LEAD_IN_MS = 500;

interface RunVideoProps {
  id: string;
  pieces: EventOf<'filmed'>[];
  at: string;
}

/** The run's video from a moment on. It comes in pieces, which play one after the other. */
export function RunVideo({ id, pieces, at }: RunVideoProps): JSX.Element {
  const [next, setNext] = useState<{ at: string; piece: number }>();
  const continueOnFailure = next?.at === at;
  const number = continueOnFailure
    ? next.piece
    : Math.max(
        0,
        pieces.findLastIndex(({ from }) => from <= at),
      );
  const { file = '', from = at } = pieces[number] ?? {};
  const { value, problem } = useLoaded(file, () => call('runs.file', { run: id, file }));
  const ref = useMedia<HTMLVideoElement>(value);
  useEffect(() => {
    const video = ref.current;
    if (video) video.currentTime = Math.max(0, Date.parse(at) - Date.parse(from) - LEAD_IN_MS) / 1000;
  }, [ref, value, at, from]);

  if (problem) return <Failure problem={problem} />;
  return (
    <video
      ref={ref}
      aria-label="Video of the run"
      controls
      muted
      autoPlay={continueOnFailure}
      onEnded={() => number + 1 < pieces.length && setNext({ at, piece: number + 1 })}
    />
  );
}
