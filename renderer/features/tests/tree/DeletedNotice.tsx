import { Undo2, X } from 'lucide-react';
import type { JSX } from 'react';
import { quoted } from '#shared/text';
import { dismissDeleted, undoDelete, useDeletedTests } from '../../../stores/test-files';
import { report } from '../../../ui/alert';
import { Button, IconButton } from '../../../ui/Button';
import { useTask } from '../../../ui/task';

/** Offers to undo the latest deletion, and after that the one before it. */
export function DeletedNotice(): JSX.Element {
  const latest = useDeletedTests(({ deleted }) => deleted.at(-1));
  const task = useTask();
  return (
    <div role="status" aria-label="Deleted">
      {latest && (
        <div className="undo row">
          <span>
            Deleted {quoted(latest.name)}.
            {latest.usedBy.length > 0 && ` It is still used by ${latest.usedBy.map(quoted).join(', ')}.`}
          </span>
          <Button
            icon={Undo2}
            disabled={task.busy}
            onClick={() =>
              task.start('Restoring…', () =>
                undoDelete(latest)
                  .catch(report)
                  .then(() => ''),
              )
            }
          >
            Undo
          </Button>
          <IconButton icon={X} label="Dismiss" onClick={dismissDeleted} />
        </div>
      )}
    </div>
  );
}
