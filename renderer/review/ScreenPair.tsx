import { ImageOff } from 'lucide-react';
import type { ComponentProps, JSX } from 'react';
import type { FrameFiles } from '../../shared/runs/events';
import { AnnotatedScreen } from '../screen/AnnotatedScreen';
import { Empty, Failure, Loading } from '../ui/messages';
import { useSavedFrame } from './saved-frame';

export interface Side extends Omit<ComponentProps<typeof AnnotatedScreen>, 'frame'> {
  title: string;
  files?: FrameFiles;
  /** Why there is no screen. */
  absence: string;
}

interface ScreenPairProps {
  id: string;
  sides: Side[];
  /** The side whose elements are listed. */
  inspected: number;
  onInspect: (side: number) => void;
}

export function ScreenPair({ id, sides, inspected, onInspect }: ScreenPairProps): JSX.Element {
  return (
    <div className="screen-pair">
      {sides.map((side, at) => (
        <figure key={at} aria-label={side.title} onPointerDownCapture={() => side.files && onInspect(at)}>
          <button aria-pressed={at === inspected} disabled={!side.files} onClick={() => onInspect(at)}>
            {side.title}
          </button>
          <SavedScreen id={id} side={side} />
        </figure>
      ))}
    </div>
  );
}

function SavedScreen({
  id,
  side: { files, absence, pointing, ...marks },
}: {
  id: string;
  side: Side;
}): JSX.Element {
  const { frame, problem, current } = useSavedFrame(id, files);
  if (frame) return <AnnotatedScreen frame={frame} pointing={pointing} {...(current && marks)} />;
  if (problem) return <Failure problem={problem} />;
  return files ? <Loading>Opening…</Loading> : <Empty icon={ImageOff} title={absence} />;
}
