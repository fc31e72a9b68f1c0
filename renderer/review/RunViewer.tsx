import { ChevronLeft, ChevronRight, ImageOff } from 'lucide-react';
import { type JSX, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import { failingPosition, type Run, takenOf } from '../../shared/runs/fold';
import { spendInWords } from '../../shared/runs/spend';
import { count } from '../../shared/words';
import { AnnotatedScreen } from '../screen/AnnotatedScreen';
import { BoxesToggle } from '../screen/BoxesToggle';
import { ElementPane } from '../screen/ElementPane';
import { usePointing } from '../screen/pointing';
import { RepairCard } from '../tests/RepairCard';
import { saveAsTest } from '../tests/tests-store';
import { OutcomeBadge, OutcomeCard } from '../timeline/Outcome';
import { Timeline } from '../timeline/Timeline';
import { Button, IconButton } from '../ui/Button';
import { useKey } from '../ui/keys';
import { Empty, Failure, Loading } from '../ui/messages';
import { Divider, Panes } from '../ui/Panes';
import { dateInWords } from '../ui/dates';
import { useSavedFrame } from './saved-frame';

export function RunViewer({
  id,
  run,
  damagedLines = 0,
}: {
  id: string;
  run: Run;
  damagedLines?: number;
}): JSX.Element {
  const { start, timeline, ending } = run;
  const [position, setPosition] = useState(() => (start.kind === 'flow' && failingPosition(run)) || 0);
  const [side, setSide] = useState<'before' | 'after'>('before');
  const entry = timeline[position];
  const step = entry?.kind === 'step' ? entry : undefined;
  const showsAfter = side === 'after' && step?.after !== undefined;
  const files = showsAfter ? step.after : (entry?.before ?? run.lastFrame);
  const { frame, problem, current } = useSavedFrame(id, files);
  const pointing = usePointing(frame?.screen);
  const marked = current && !showsAfter ? step : undefined;

  const move = (by: number): void => setPosition(Math.max(0, Math.min(timeline.length - 1, position + by)));
  useKey('left', () => move(-1));
  useKey('right', () => move(1));
  useKey('b', () => setSide(side === 'before' ? 'after' : 'before'));

  const facts = [
    `${start.device.name}${start.device.simulated ? ' (simulated)' : ''}`,
    start.planner?.name,
    run.spend && spendInWords(run.spend),
    dateInWords(start.at),
  ];
  return (
    <Panes id="viewer">
      <Panel id="steps" defaultSize="34%" minSize={230}>
        <section className="pane" aria-label="Steps">
          <header>
            <h2>Steps</h2>
            {!ending && <OutcomeBadge outcome={null} />}
            <span className="spacer" />
            <Button variant="quiet" onClick={() => saveAsTest(id)}>
              Save as test
            </Button>
            <IconButton
              icon={ChevronLeft}
              label="Previous step"
              shortcut="ArrowLeft"
              onClick={() => move(-1)}
            />
            <IconButton icon={ChevronRight} label="Next step" shortcut="ArrowRight" onClick={() => move(1)} />
          </header>
          <div className="goal-text">
            <p>{start.goal}</p>
            <p className="muted">{facts.filter(Boolean).join(' · ')}</p>
            {damagedLines > 0 && (
              <p className="notice warn">
                {count(damagedLines, 'damaged line')} of the log could not be read.
              </p>
            )}
          </div>
          <Timeline run={run} selected={entry && position} onSelect={setPosition} />
          {ending && <OutcomeCard ending={ending} />}
          {run.repair && <RepairCard run={id} repair={run.repair} />}
        </section>
      </Panel>
      <Divider />
      <Panel id="screen" minSize={260}>
        <section className="pane screen-pane" aria-label="Screen">
          <header>
            <h2>Screen</h2>
            <span className="spacer" />
            <div
              className="segments"
              role="group"
              aria-label="Which screen of the step"
              title="Before or after (B)"
            >
              <button aria-pressed={!showsAfter} onClick={() => setSide('before')}>
                Before
              </button>
              <button aria-pressed={showsAfter} disabled={!step?.after} onClick={() => setSide('after')}>
                After
              </button>
            </div>
            <BoxesToggle />
          </header>
          {frame ? (
            <AnnotatedScreen
              frame={frame}
              pointing={pointing}
              outline={marked && takenOf(marked).target?.bounds}
              path={marked?.result?.path}
            />
          ) : problem ? (
            <Failure problem={problem} />
          ) : files ? (
            <Loading>Opening…</Loading>
          ) : (
            <Empty icon={ImageOff} title="The run ended before the screen was read" />
          )}
        </section>
      </Panel>
      <Divider />
      <Panel id="elements" defaultSize="31%" minSize={200}>
        <ElementPane screen={frame?.screen} pointing={pointing} />
      </Panel>
    </Panes>
  );
}
