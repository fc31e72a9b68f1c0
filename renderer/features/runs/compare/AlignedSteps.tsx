import { type JSX, useEffect, useRef } from 'react';
import { differenceName } from '#shared/compare/describe';
import type { ComparedStep } from '#shared/compare/moves';
import type { Row } from '#shared/compare/rows';
import { useListSelection } from '../../../ui/keys';

interface AlignedStepsProps {
  rows: Row[];
  selected: number;
  onSelect: (position: number) => void;
}

export function AlignedSteps({ rows, selected, onSelect }: AlignedStepsProps): JSX.Element {
  const { listProps, itemProps } = useListSelection(rows.length, selected, onSelect);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => list.current?.focus(), []);
  return (
    <ul ref={list} className="scrolls aligned" role="listbox" aria-label="Aligned steps" {...listProps}>
      {rows.map((row, position) => (
        <li key={position} role="option" data-differs={row.differences.length > 0} {...itemProps(position)}>
          <MoveCell move={row.a} />
          <MoveCell move={row.b} />
          {row.differences.length > 0 && (
            <p className="row">
              {row.differences.map((difference) => (
                <span key={difference} className={`badge ${difference === 'crash' ? 'bad' : 'warn'}`}>
                  {differenceName(difference, row)}
                </span>
              ))}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

function MoveCell({ move }: { move: ComparedStep | undefined }): JSX.Element {
  if (!move) return <div className="muted">—</div>;
  const { kind, step, words, status } = move;
  return (
    <div className={kind === 'unsent' ? 'muted' : undefined}>
      {(kind === 'step' || kind === 'unsent') && <span className="muted">{step}. </span>}
      {words}
      {status !== 'ok' && <span className="muted"> · {status}</span>}
    </div>
  );
}
