import { ImageOff } from 'lucide-react';
import type { ComponentProps, JSX } from 'react';
import type { FrameFiles } from '#shared/runs/events';
import { AnnotatedScreen } from '../../../components/screen/AnnotatedScreen';
import { useSavedFrame } from '../../../components/screen/saved-frame';
import { Empty, Failure, Loading } from '../../../ui/messages';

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
  const { screen } = useSavedFrame(id, sides[0]?.files).frame ?? {};
  return (
    <div className="screen-pair" data-landscape={screen && screen.width > screen.height}>
      {sides.map((side, at) => (
        <SavedScreen
          key={at}
          id={id}
          side={side}
          isInspected={at === inspected}
          onInspect={() => onInspect(at)}
        />
      ))}
    </div>
  );
}

interface SavedScreenProps {
  id: string;
  side: Side;
  isInspected: boolean;
  onInspect: () => void;
}

function SavedScreen({ id, side, isInspected, onInspect }: SavedScreenProps): JSX.Element {
  const { title, files, absence, pointing, ...marks } = side;
  const { frame, problem, current } = useSavedFrame(id, files);
  return (
    <figure aria-label={title} aria-busy={!current} onPointerDownCapture={files && onInspect}>
      <button aria-pressed={isInspected} disabled={!files} onClick={onInspect}>
        {title}
      </button>
      {frame ? (
        <AnnotatedScreen frame={frame} pointing={pointing} {...(current && marks)} />
      ) : problem ? (
        <Failure problem={problem} />
      ) : files ? (
        <Loading>Opening…</Loading>
      ) : (
        <Empty icon={ImageOff} title={absence} />
      )}
    </figure>
  );
}
