import type { JSX } from 'react';
import type { RunSummary } from '../../shared/runs/summary';
import { count } from '../../shared/words';
import { OutcomeBadge } from '../timeline/Outcome';
import { dateInWords } from '../ui/dates';
import { useListSelection } from '../ui/keys';
import { openRun } from './library-store';

export function RunList({ runs, openedId }: { runs: RunSummary[]; openedId?: string }): JSX.Element {
  const selected = runs.findIndex(({ id }) => id === openedId);
  const { listProps, itemProps } = useListSelection(
    runs.length,
    selected < 0 ? undefined : selected,
    (position) => {
      const run = runs[position];
      if (run) void openRun(run.id);
    },
  );
  return (
    <section className="pane" aria-label="Saved runs">
      <header>
        <h2>Saved runs</h2>
        <span className="badge neutral">{runs.length}</span>
      </header>
      <ul className="run-list scrolls" role="listbox" aria-label="Saved runs" {...listProps}>
        {runs.map((run, position) => (
          <li key={run.id} role="option" {...itemProps(position)}>
            <p className="run-goal">{run.goal || run.id}</p>
            {run.unreadable ? (
              <p className="row">
                <span className="badge bad">Cannot be opened</span>
              </p>
            ) : (
              <p className="row muted">
                <OutcomeBadge outcome={run.outcome} />
                <span className="ellipsis">
                  {count(run.steps, 'step')} · {dateInWords(run.startedAt)}
                </span>
              </p>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
