import { ChevronDown, ChevronUp } from 'lucide-react';
import { type JSX, type KeyboardEvent, useState } from 'react';
import { remarksOn, formatVerdict } from '#shared/compare/describe';
import { differs, type Row } from '#shared/compare/rows';
import type { Run } from '#shared/runs/fold';
import { OutcomeBadge } from '../../../components/timeline/Outcome';
import { Button, IconButton } from '../../../ui/Button';
import { formatDate } from '../../../ui/dates';
import { Failure, Loading, Spinner } from '../../../ui/messages';
import { AlignedSteps } from './AlignedSteps';
import { RowDetail } from './RowDetail';
import { useComparison } from './use-comparison';

interface ComparisonProps {
  ids: [string, string];
  onChooseAgain: () => void;
}

export function Comparison({ ids, onChooseAgain }: ComparisonProps): JSX.Element {
  const { found, problem } = useComparison(ids);
  const [chosen, choose] = useState<number>();
  const again = <Button onClick={onChooseAgain}>Choose another run</Button>;
  if (problem) return <Failure problem={problem}>{again}</Failure>;
  if (!found) return <Loading>Comparing…</Loading>;

  const { a, b, rows } = found;
  const first = rows.findIndex(differs);
  const pending = rows.findIndex(({ frames }) => frames);
  const isKnown = pending < 0 || (first >= 0 && first < pending);
  const selected = chosen ?? Math.max(first, 0);
  const next = rows.findIndex((row, position) => position > selected && differs(row));
  const previous = rows.findLastIndex((row, position) => position < selected && differs(row));
  const go = (position = -1): void => choose(position < 0 ? selected : position);
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) return;
    if (key === 'n') go(next);
    else if (key === 'p') go(previous);
  };

  return (
    <div className="comparison" onKeyDown={onKeyDown}>
      <div className="row compare-bar">
        <p
          className={`notice row ${isKnown ? (first < 0 ? 'good' : 'warn') : 'neutral'}`}
          role="status"
          aria-label="Comparison"
        >
          {pending >= 0 && <Spinner />}
          {isKnown ? formatVerdict(rows) : `Comparing screens: ${pending} of ${rows.length}…`}
        </p>
        <IconButton
          icon={ChevronUp}
          label="Previous difference"
          shortcut="P"
          aria-disabled={previous < 0}
          onClick={() => go(previous)}
        />
        <IconButton
          icon={ChevronDown}
          label="Next difference"
          shortcut="N"
          aria-disabled={next < 0}
          onClick={() => go(next)}
        />
        {again}
      </div>
      <div className="compare-steps">
        <div className="compare-heads">
          <RunHead name="A" run={a} />
          <RunHead name="B" run={b} />
        </div>
        <AlignedSteps rows={rows} selected={selected} onSelect={choose} />
        {remarksOn(a, b, rows).map((commandResult) => (
          <p key={commandResult} className="muted compare-remark">
            {commandResult}
          </p>
        ))}
      </div>
      <RowDetail ids={ids} row={rows[selected] as Row} />
    </div>
  );
}

function RunHead({ name, run: { start, ending } }: { name: string; run: Run }): JSX.Element {
  return (
    <div title={start.goal}>
      <p className="row">
        <strong>{name}</strong>
        <span className="ellipsis">{start.goal}</span>
      </p>
      <p className="row muted">
        <OutcomeBadge outcome={ending?.outcome ?? null} />
        <span className="ellipsis">{formatDate(start.at)}</span>
      </p>
    </div>
  );
}
