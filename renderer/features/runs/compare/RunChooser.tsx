import { GitCompareArrows } from 'lucide-react';
import { type JSX, useMemo, useState } from 'react';
import { candidatesFor } from '#shared/compare/candidates';
import { titleOf } from '#shared/runs/summary';
import { count } from '#shared/text';
import { OutcomeBadge } from '../../../components/timeline/Outcome';
import { useLibrary } from '../../../stores/library-store';
import { formatDate } from '../../../ui/dates';
import { useListSelection } from '../../../ui/keys';
import { Empty, Failure, Loading } from '../../../ui/messages';

const MAX_LISTED = 100;

export function RunChooser({ id, onChoose }: { id: string; onChoose: (id: string) => void }): JSX.Element {
  const runs = useLibrary((state) => state.runs);
  const problem = useLibrary((state) => state.problem);
  const [query, setQuery] = useState('');
  const [selected, select] = useState(0);
  const all = useMemo(() => candidatesFor(id, runs ?? []), [id, runs]);
  const words = query.toLowerCase().split(/\s+/);
  const found = all.filter(({ run }) => {
    const text = [run.id, run.title, run.goal, run.device, run.outcome, ...run.tags].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const listed = found.slice(0, MAX_LISTED);
  const { listProps, itemProps } = useListSelection(listed.length, listed[selected] && selected, select);

  if (!runs) return problem ? <Failure problem={problem} /> : <Loading>Listing the runs…</Loading>;
  if (all.length === 0)
    return (
      <Empty icon={GitCompareArrows} title="There is no other run yet">
        <span>Run the goal again, then compare the two.</span>
      </Empty>
    );
  return (
    <div
      className="run-chooser"
      onKeyDown={(event) => {
        const chosen = listed[selected];
        if (event.key === 'Enter' && chosen) onChoose(chosen.run.id);
        else if (event.key.startsWith('Arrow')) listProps.onKeyDown(event);
      }}
    >
      <label className="field">
        <span>Compare this run with</span>
        <input
          placeholder="Search by goal, title, tag, device or outcome"
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            select(0);
          }}
        />
      </label>
      {listed.length === 0 ? (
        <p className="muted">No run matches.</p>
      ) : (
        <ul className="scrolls" role="listbox" aria-label="Other runs" {...listProps} onKeyDown={undefined}>
          {listed.map(({ run, bond }, position) => (
            <li key={run.id} role="option" {...itemProps(position)} onClick={() => onChoose(run.id)}>
              <p className="row">
                <strong className="ellipsis">{titleOf(run)}</strong>
                <span className="spacer" />
                {bond && <span className="badge neutral">{bond}</span>}
                <OutcomeBadge outcome={run.outcome} />
              </p>
              <p className="muted">
                {[formatDate(run.startedAt), run.device, count(run.steps, 'step')].join(' · ')}
              </p>
            </li>
          ))}
        </ul>
      )}
      {found.length > listed.length && (
        <p className="muted">Search to find {count(found.length - listed.length, 'more run')}.</p>
      )}
    </div>
  );
}
