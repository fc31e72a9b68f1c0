import { type JSX, useEffect } from 'react';
import { bytesOf, formatAmount, formatSize, isExpired, TRASH_DAYS } from '#shared/runs/retention';
import { count } from '#shared/text';
import { loadRuns, loadTrash, useLibrary } from '../../stores/library-store';
import { Checkbox, Choice, NumberField } from '../../ui/fields';
import type { SectionProps } from './draft';

export function RunsSection({ draft, change }: SectionProps): JSX.Element {
  const { runs, trash, problem, trashProblem } = useLibrary();
  const { keepDays } = draft;
  const expired = keepDays !== undefined && keepDays >= 1 && runs?.filter((run) => isExpired(run, keepDays));
  useEffect(() => void Promise.all([loadRuns(), loadTrash()]), []);
  return (
    <div className="settings-grid">
      <h3 className="whole">Recording</h3>
      <div className="whole">
        <Choice
          label="Recording level"
          value={draft.recording}
          onValue={(recording) => change({ recording })}
          options={{
            none: 'None: only the action log',
            step: 'Step: a screenshot and tree for each step',
            action: 'Action: also inside actions that take several touches',
          }}
        />
      </div>
      <Checkbox className="whole" checked={draft.video} onValue={(video) => change({ video })}>
        Record a video of each goal and test
      </Checkbox>
      <h3 className="whole">Retention</h3>
      <NumberField
        label="Days to keep a run"
        min={1}
        max={36_500}
        placeholder="Forever"
        value={keepDays}
        onValue={(days) => change({ keepDays: days })}
      />
      <p className="two muted">
        Older runs go to the trash for {TRASH_DAYS} days, whenever Tapwarden or its Runs view opens. Runs with
        a title, tag or note are kept, and so are active and unreadable runs. The age of an imported or
        restored run counts from that day.
      </p>
      {expired && expired.length > 0 && (
        <p className="whole notice warn" role="status">
          This would now move {count(expired.length, 'run')} ({formatSize(bytesOf(expired))}) to the trash.
        </p>
      )}
      <h3 className="whole">Disk use</h3>
      <p className="whole">
        {(problem ?? trashProblem)?.message ??
          (runs && trash ? `Library: ${formatAmount(runs)}. Trash: ${formatAmount(trash)}.` : 'Measuring…')}
      </p>
    </div>
  );
}
