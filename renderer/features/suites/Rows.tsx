import { type CSSProperties, type JSX, type ReactNode, useRef } from 'react';
import { useVirtual } from '../../ui/virtual';

interface RowsProps<Row> {
  label: string;
  headers: string[];
  /** A CSS grid template. */
  columns: string;
  rows: Row[];
  height: number;
  cellsOf: (row: Row) => ReactNode[];
}

/** A table of which only the rows in view are drawn. */
export function Rows<Row>({ label, headers, columns, rows, height, cellsOf }: RowsProps<Row>): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const { items, length } = useVirtual(scroller, { count: rows.length, size: height, overscan: 3 });
  return (
    <div
      ref={scroller}
      className="suite-rows"
      role="table"
      aria-label={label}
      aria-rowcount={rows.length + 1}
      tabIndex={0}
      style={{ '--columns': columns } as CSSProperties}
    >
      <div role="row" aria-rowindex={1}>
        {headers.map((header, at) => (
          <span key={at} role="columnheader" className="ellipsis" title={header}>
            {header}
          </span>
        ))}
      </div>
      <div role="rowgroup" style={{ height: length, paddingTop: items[0]?.start }}>
        {items.map(({ index }) => {
          const row = rows[index];
          return (
            row !== undefined && (
              <div key={index} role="row" aria-rowindex={index + 2} style={{ height }}>
                {cellsOf(row).map((cell, at) => (
                  <div key={at} role={at === 0 ? 'rowheader' : 'cell'}>
                    {cell}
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
