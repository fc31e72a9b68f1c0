import { Film } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { Entry, Run } from '#shared/runs/fold';
import { BoxesToggle } from '../../../components/screen/BoxesToggle';
import { IconButton } from '../../../ui/Button';
import type { Inspection } from './inspection';
import { RunVideo } from './RunVideo';
import { ScreenPair } from './ScreenPair';

interface ScreensPaneProps {
  id: string;
  run: Run;
  entry?: Entry;
  inspection: Inspection;
  /** Set while the elements are not listed. Their boxes then stay out of the way, until one is clicked. */
  onPick?: () => void;
}

function momentOf(entry: Entry): string {
  if (entry.kind === 'step') return entry.startedAt ?? entry.proposal.at;
  return entry.kind === 'note' ? entry.note.at : entry.result.at;
}

export function ScreensPane({ id, run, entry, inspection, onPick }: ScreensPaneProps): JSX.Element {
  const [showsVideo, setShowsVideo] = useState(false);
  return (
    <section
      className={`pane screen-pane ${onPick ? 'bare' : ''}`}
      aria-label="Screen"
      onClick={({ target }) => target instanceof Element && target.closest('.box') && onPick?.()}
    >
      <header>
        <h2>{showsVideo ? 'Video' : 'Screens'}</h2>
        <span className="spacer" />
        {run.videos.length > 0 && (
          <IconButton
            icon={Film}
            label="Video"
            aria-pressed={showsVideo}
            onClick={() => setShowsVideo(!showsVideo)}
          />
        )}
        {!onPick && <BoxesToggle />}
      </header>
      {showsVideo ? (
        <RunVideo id={id} pieces={run.videos} at={entry ? momentOf(entry) : run.start.at} />
      ) : (
        <ScreenPair
          id={id}
          sides={inspection.sides}
          inspected={inspection.inspected}
          onInspect={inspection.inspect}
        />
      )}
    </section>
  );
}
