import { ArrowLeft, RotateCw, Trash2 } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { explain } from '#shared/errors';
import { StatusBadge } from '../../../components/timeline/StatusBadge';
import { closeRun, deleteRuns, type Opened, openRun, useLibrary } from '../../../stores/library-store';
import { liveRunOf, useLive } from '../../../stores/live-store';
import { report } from '../../../ui/alert';
import { Button, IconButton } from '../../../ui/Button';
import { useHidden } from '../../../ui/hidden';
import { Failure, Loading } from '../../../ui/messages';
import { FileBugButton } from '../bugs/FileBugButton';
import { CompareButton } from '../compare/CompareButton';
import { ExportMenu } from '../exports/ExportMenu';
import { RunViewer } from '../review/RunViewer';
import { runAgain } from './run-again';
import { RunTags, RunTitle } from './RunLabels';

const FOLLOW_EVERY_MS = 1000;

export function OpenedRun({ opened }: { opened: Opened }): JSX.Element {
  const { id, problem, damagedLines, cutOff = false } = opened;
  const live = useLive((state) => liveRunOf(state, id)?.run);
  const run = live ?? opened.run;
  const listed = useLibrary(({ runs }) => runs?.find((each) => each.id === id));
  const [starting, setStarting] = useState(false);
  const isNewer = problem?.code === 'RUN_TOO_NEW';
  const labelled = listed && !isNewer && !listed.unreadableAnnotations ? listed : undefined;
  const hidden = useHidden();

  // Another process's run sends this window no events.
  useEffect(() => {
    if (live || hidden || !opened.run || opened.run.ending) return;
    const timer = setTimeout(() => void openRun(opened.id), FOLLOW_EVERY_MS);
    return () => clearTimeout(timer);
  }, [live, hidden, opened]);

  return (
    <div className="pane">
      <header className="run-bar">
        <Button variant="quiet" icon={ArrowLeft} onClick={closeRun}>
          All runs
        </Button>
        {labelled ? <RunTitle run={labelled} /> : <h2 className="ellipsis">{run?.start.goal ?? id}</h2>}
        {run && (
          <StatusBadge
            run={{ outcome: run.ending?.outcome ?? null, crashed: run.crashed !== undefined, cutOff }}
          />
        )}
        {listed?.importedAt !== undefined && <span className="badge neutral">Imported</span>}
        {labelled && <RunTags run={labelled} />}
        {listed?.unreadableAnnotations && (
          <span className="badge warn" title={explain(listed.unreadableAnnotations)}>
            Its title, tags and notes cannot be read
          </span>
        )}
        <span className="spacer" />
        {run && !problem && (
          <>
            <Button
              variant="quiet"
              icon={RotateCw}
              disabled={!run.ending || starting}
              onClick={() => {
                setStarting(true);
                void runAgain(id, run)
                  .catch(report)
                  .finally(() => setStarting(false));
              }}
            >
              Run again
            </Button>
            <CompareButton id={id} />
            <FileBugButton id={id} run={run} />
            <ExportMenu id={id} />
          </>
        )}
        {!isNewer && (
          <IconButton icon={Trash2} label="Delete" onClick={() => void deleteRuns([id]).catch(report)} />
        )}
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
