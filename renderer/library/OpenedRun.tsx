import { ArrowLeft } from 'lucide-react';
import type { JSX } from 'react';
import { ExportMenu } from '../exports/ExportMenu';
import { liveRunOf, useLive } from '../live/live-store';
import { RunViewer } from '../review/RunViewer';
import { OutcomeBadge } from '../timeline/Outcome';
import { Button } from '../ui/Button';
import { Failure, Loading } from '../ui/messages';
import { closeRun, type Opened } from './library-store';

export function OpenedRun({ opened }: { opened: Opened }): JSX.Element {
  const { id, problem, damagedLines } = opened;
  const run = useLive((state) => liveRunOf(state, id)?.run) ?? opened.run;
  return (
    <div className="pane">
      <header className="run-bar">
        <Button variant="quiet" icon={ArrowLeft} onClick={closeRun}>
          All runs
        </Button>
        <h2 className="ellipsis">{run?.start.goal ?? id}</h2>
        {run && <OutcomeBadge outcome={run.ending?.outcome ?? null} />}
        <span className="spacer" />
        {run && <ExportMenu id={id} />}
      </header>
      <div className="run-body">
        {problem ? (
          <Failure problem={problem} />
        ) : run ? (
          <RunViewer key={id} id={id} run={run} damagedLines={damagedLines} />
        ) : (
          <Loading>Opening…</Loading>
        )}
      </div>
    </div>
  );
}
