import { History, SearchX, Trash2, Undo2, X } from 'lucide-react';
import { type JSX, useEffect, useMemo, useState } from 'react';
import { filterRuns } from '#shared/runs/filter';
import { bytesOf, formatAmount, formatSize } from '#shared/runs/retention';
import type { ListedRun } from '#shared/runs/summary';
import { count } from '#shared/text';
import { show } from '../../../stores/app-store';
import {
  clearFilter,
  deleteRuns,
  dismissUndo,
  loadTrash,
  restoreRuns,
  useLibrary,
} from '../../../stores/library-store';
import { report } from '../../../ui/alert';
import { Button, IconButton } from '../../../ui/Button';
import { useKey } from '../../../ui/keys';
import { Empty, Spinner } from '../../../ui/messages';
import { ImportButton } from '../exports/ImportButton';
import { deviceNames, inOrder } from './columns';
import { Filters } from './Filters';
import { RunTable } from './RunTable';
import { TrashDialog } from './TrashDialog';

function UndoNotice(): JSX.Element {
  const { deleted, moving } = useLibrary();
  const undo = (): void => void restoreRuns(deleted?.ids ?? []).catch(report);
  useKey('mod+z', undo, deleted !== undefined);
  return (
    <div role="status" aria-label="Deleted">
      {moving && (
        <div className="undo row">
          <Spinner /> {moving}
        </div>
      )}
      {deleted && !moving && (
        <div className="undo row">
          {deleted.byRetention ? 'The retention setting moved' : 'Moved'} {count(deleted.ids.length, 'run')}{' '}
          to the trash.
          <Button icon={Undo2} onClick={undo}>
            Undo
          </Button>
          <IconButton icon={X} label="Dismiss" onClick={dismissUndo} />
        </div>
      )}
    </div>
  );
}

export function AllRuns({ runs }: { runs: ListedRun[] }): JSX.Element {
  const { filter, order, selectedIds, trash = [] } = useLibrary();
  const [inTrash, setInTrash] = useState(false);
  const shown = useMemo(() => inOrder(filterRuns(runs, filter), order), [runs, filter, order]);
  // A selected run that a filter hides is not deleted.
  const chosen = shown.flatMap(({ id }) => (selectedIds.has(id) ? id : []));
  const devices = useMemo(() => deviceNames(runs), [runs]);
  const filtering = Object.values(filter).some(Boolean);
  useEffect(() => void loadTrash(), [inTrash]);

  return (
    <section className="pane all-runs" aria-label="Library">
      <header>
        <h2>Saved runs</h2>
        <span className="muted" role="status">
          {filtering && `${shown.length} of `}
          {count(runs.length, 'run')} · {formatSize(bytesOf(runs))} on disk
        </span>
        {filtering && (
          <Button variant="quiet" icon={X} onClick={clearFilter}>
            Clear filters
          </Button>
        )}
        <span className="spacer" />
        {chosen.length > 0 && (
          <Button variant="danger" onClick={() => void deleteRuns(chosen).catch(report)}>
            Delete {count(chosen.length, 'run')}
          </Button>
        )}
        {runs.length > 0 && <ImportButton />}
        <Button variant="quiet" icon={Trash2} onClick={() => setInTrash(true)}>
          Trash{trash.length > 0 && ` (${formatAmount(trash)})`}
        </Button>
      </header>
      {runs.length > 0 && <Filters runs={runs} devices={devices} />}
      {shown.length > 0 ? (
        <RunTable runs={shown} chosen={chosen} devices={devices} />
      ) : runs.length > 0 ? (
        <Empty icon={SearchX} title="No run matches">
          <Button onClick={clearFilter}>Show all runs</Button>
        </Empty>
      ) : (
        <Empty icon={History} title="No runs yet">
          <span>Every goal is saved here step by step, with its screenshots and elements.</span>
          <div className="row">
            <Button onClick={() => show('device')}>Run a goal</Button>
            <ImportButton />
          </div>
        </Empty>
      )}
      <UndoNotice />
      {inTrash && <TrashDialog onClose={() => setInTrash(false)} />}
    </section>
  );
}
