import { Trash2 } from 'lucide-react';
import { type JSX, type MouseEvent, useState } from 'react';
import { formatAmount, formatSize, TRASH_DAYS, type TrashedRun } from '#shared/runs/retention';
import { titleOf } from '#shared/runs/summary';
import { count } from '#shared/text';
import { StatusBadge } from '../../../components/timeline/StatusBadge';
import { emptyTrash, restoreRuns, useLibrary } from '../../../stores/library-store';
import { report } from '../../../ui/alert';
import { Button } from '../../../ui/Button';
import { formatDate } from '../../../ui/dates';
import { Empty, Failure, Loading } from '../../../ui/messages';
import { CloseButton, Modal } from '../../../ui/Modal';
import { useTask } from '../../../ui/task';

const MAX_SHOWN = 200;

export function TrashDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { trash: listed, trashProblem } = useLibrary();
  const trash = listed ?? [];
  const [sure, setSure] = useState(false);
  const task = useTask();
  const restore = (runs: TrashedRun[], deletedAt?: string): void =>
    void restoreRuns(
      runs.map(({ id }) => id),
      deletedAt,
    ).catch(report);
  const empty = ({ detail }: MouseEvent): void => {
    // A double click is not two decisions.
    if (detail > 1) return;
    setSure(!sure);
    if (sure)
      task.start('Emptying…', () => emptyTrash().then(() => `Deleted permanently: ${formatAmount(trash)}.`));
  };
  return (
    <Modal title="Trash" onClose={onClose}>
      <p className="muted">A deleted run stays here for {TRASH_DAYS} days. Then it is deleted permanently.</p>
      {trashProblem ? (
        <Failure problem={trashProblem} />
      ) : !listed ? (
        <Loading>Listing the trash…</Loading>
      ) : trash.length === 0 ? (
        <Empty icon={Trash2} title="The trash is empty" />
      ) : (
        <ul className="trash-list">
          {trash.slice(0, MAX_SHOWN).map((run) => (
            <li key={`${run.deletedAt} ${run.id}`} className="row">
              <StatusBadge run={run} />
              <div className="spacer">
                <div className="ellipsis">{titleOf(run)}</div>
                <div className="muted">
                  {[
                    run.startedAt && `Ran ${formatDate(run.startedAt)}`,
                    `deleted ${formatDate(run.deletedAt)}`,
                    formatSize(run.bytes),
                    ...run.tags,
                  ]
                    .filter(Boolean)
                    .join(' · ')}
                </div>
              </div>
              <Button
                variant="quiet"
                aria-label={`Restore ${titleOf(run)}`}
                onClick={() => restore([run], run.deletedAt)}
              >
                Restore
              </Button>
            </li>
          ))}
          {trash.length > MAX_SHOWN && <li className="muted">And {trash.length - MAX_SHOWN} more.</li>}
        </ul>
      )}
      {task.status}
      <footer className="row">
        <Button
          variant="danger"
          disabled={trash.length === 0 || task.busy}
          onClick={empty}
          onBlur={() => setSure(false)}
        >
          {sure ? `Delete ${count(trash.length, 'run')} permanently` : 'Empty the trash'}
        </Button>
        <span className="spacer" />
        <Button disabled={trash.length === 0 || task.busy} onClick={() => restore(trash)}>
          Restore all
        </Button>
        <CloseButton />
      </footer>
    </Modal>
  );
}
