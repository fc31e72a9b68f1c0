import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type JSX, type KeyboardEvent, type MouseEvent, useEffect, useId, useRef } from 'react';
import { type ListedRun, titleOf } from '#shared/runs/summary';
import { type ColumnName, deleteRuns, openRun, useLibrary } from '../../../stores/library-store';
import { report } from '../../../ui/alert';
import { columnNames, columns } from './columns';

const ROW_HEIGHT = 36;

/** Outlives the table, which is unmounted while a run is open. */
const scrolled = { top: 0 };

function toggleSelected(runs: ListedRun[], on: boolean): void {
  const selectedIds = new Set(useLibrary.getState().selectedIds);
  for (const { id } of runs) selectedIds[on ? 'add' : 'delete'](id);
  useLibrary.setState({ selectedIds });
}

function Heading({ name }: { name: ColumnName }): JSX.Element {
  const order = useLibrary((state) => state.order);
  const { numeric = false } = columns[name];
  const sorted = order.by === name;
  return (
    <div
      role="columnheader"
      className={numeric ? 'numeric' : undefined}
      aria-sort={sorted ? (order.descending ? 'descending' : 'ascending') : undefined}
    >
      <button
        className="row"
        onClick={() =>
          useLibrary.setState({ order: { by: name, descending: sorted ? !order.descending : numeric } })
        }
      >
        {name}
        {sorted && (order.descending ? <ArrowDown /> : <ArrowUp />)}
      </button>
    </div>
  );
}

interface RunTableProps {
  runs: ListedRun[];
  /** The selected ones of `runs`. */
  chosen: string[];
  devices: Map<string, string>;
}

/** Only the rows in view are drawn. */
export function RunTable({ runs, chosen, devices }: RunTableProps): JSX.Element {
  const { cursor, selectedIds, filter, order } = useLibrary();
  const prefix = useId();
  const grid = useRef<HTMLDivElement>(null);
  const at = Math.max(
    0,
    runs.findIndex(({ id }) => id === cursor),
  );
  // eslint-disable-next-line react-hooks/incompatible-library -- The React Compiler is not in use.
  const rows = useVirtualizer({
    count: runs.length,
    getScrollElement: () => grid.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: scrolled.top,
    overscan: 8,
    scrollMargin: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    // A screen reader is told of the cursor's row even when it is scrolled away.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), at])].sort((a, b) => a - b),
  });

  useEffect(() => {
    if (document.activeElement === document.body) grid.current?.focus();
  }, []);
  const shownFor = useRef({ filter, order });
  useEffect(() => {
    if (shownFor.current.filter !== filter || shownFor.current.order !== order) grid.current?.scrollTo(0, 0);
    shownFor.current = { filter, order };
  }, [filter, order]);

  const goTo = (wanted: number, selecting: boolean): void => {
    const position = Math.max(0, Math.min(runs.length - 1, wanted));
    if (selecting) toggleSelected(runs.slice(Math.min(at, position), Math.max(at, position) + 1), true);
    useLibrary.setState({ cursor: runs[position]?.id });
    rows.scrollToIndex(position);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const run = runs[at];
    if (!run || event.target !== event.currentTarget) return;
    const page = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[
      event.key
    ];
    if (step !== undefined) goTo(at + step, event.shiftKey);
    else if (event.key === 'Enter') void openRun(run.id);
    else if (event.key === ' ') toggleSelected([run], !selectedIds.has(run.id));
    else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) toggleSelected(runs, true);
    else if (event.key === 'Escape') toggleSelected(runs, false);
    else if ((event.key === 'Delete' || event.key === 'Backspace') && !event.repeat) {
      if (chosen.length === 0) goTo(at + (at === runs.length - 1 ? -1 : 1), false);
      deleteRuns(chosen.length > 0 ? chosen : [run.id]).catch(report);
    } else return;
    event.preventDefault();
  };

  const onClick = (event: MouseEvent, run: ListedRun, position: number): void => {
    const onBox = event.target instanceof Element && event.target.closest('.tick') !== null;
    grid.current?.focus();
    goTo(position, event.shiftKey);
    if (event.shiftKey) return;
    if (onBox || event.ctrlKey || event.metaKey) toggleSelected([run], !selectedIds.has(run.id));
    else void openRun(run.id);
  };

  return (
    <div
      ref={grid}
      className="run-table scrolls"
      role="grid"
      aria-label="Saved runs"
      aria-multiselectable
      aria-rowcount={runs.length + 1}
      aria-activedescendant={`${prefix}-${at}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => (scrolled.top = currentTarget.scrollTop)}
    >
      <div role="row" aria-rowindex={1} className="headings" style={{ height: ROW_HEIGHT }}>
        <div role="columnheader" className="tick">
          <input
            type="checkbox"
            aria-label="Select all"
            checked={chosen.length === runs.length}
            onChange={({ target }) => toggleSelected(runs, target.checked)}
          />
        </div>
        {columnNames.map((name) => (
          <Heading key={name} name={name} />
        ))}
      </div>
      <div role="rowgroup" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const run = runs[index];
          return (
            run && (
              <div
                key={run.id}
                id={`${prefix}-${index}`}
                role="row"
                aria-rowindex={index + 2}
                aria-selected={selectedIds.has(run.id)}
                className={index === at ? 'cursor' : undefined}
                style={{ height: ROW_HEIGHT, top: start }}
                onClick={(event) => onClick(event, run, index)}
              >
                <div role="gridcell" className="tick">
                  <input
                    type="checkbox"
                    aria-label={`Select ${titleOf(run)}`}
                    tabIndex={-1}
                    checked={selectedIds.has(run.id)}
                    readOnly
                  />
                </div>
                {columnNames.map((name) => (
                  <div key={name} role="gridcell" className={columns[name].numeric ? 'numeric' : undefined}>
                    {columns[name].cell(run, devices)}
                  </div>
                ))}
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
