import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import type { JSX } from 'react';
import type { Run } from '#shared/runs/fold';
import { Button, IconButton } from '../../../ui/Button';
import { useKey } from '../../../ui/keys';
import { FilmStrip } from './FilmStrip';
import type { Playback } from './playback';
import { TimeRuler } from './TimeRuler';

export function Transport({ id, run, playback }: { id: string; run: Run; playback: Playback }): JSX.Element {
  const { position, playing, speed, go, toggle, changeSpeed } = playback;
  const [back, forward] = [(): void => go(position - 1), (): void => go(position + 1)];
  useKey('left', back);
  useKey('right', forward);
  useKey('space', toggle);
  return (
    <section className="transport" aria-label="Playback">
      <div className="controls">
        <IconButton icon={ChevronLeft} label="Previous step" shortcut="ArrowLeft" onClick={back} />
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          shortcut="Space"
          onClick={toggle}
        />
        <IconButton icon={ChevronRight} label="Next step" shortcut="ArrowRight" onClick={forward} />
        <Button variant="quiet" title="Steps a second in playback" onClick={changeSpeed}>
          Speed {speed}×
        </Button>
      </div>
      <div className="tracks">
        <FilmStrip id={id} run={run} position={position} onSelect={go} />
        <TimeRuler run={run} position={position} onSelect={go} />
      </div>
    </section>
  );
}
