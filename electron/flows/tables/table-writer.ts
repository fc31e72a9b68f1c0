import { stringify } from 'csv-stringify/sync';
import { writeXlsx } from 'hucre/xlsx';
import { shorten } from '#shared/text';

const MAX_CELL_LENGTH = 32_767;

export type Cell = string | number;

/** A text never becomes a formula. */
export function csvOf(rows: Cell[][]): string {
  // Where the list separator is a semicolon, Excel starts a cell after each one, also inside quotes.
  const cast = { string: (text: string): string => text.replace(/([;\n]|^\s+)(?=[=+@-])/g, "$1'") };
  return stringify(rows, {
    bom: true,
    quoted_string: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    cast,
  });
}

/** A text is stored as a string, which a spreadsheet does not evaluate. The first row is the header. */
export function xlsxOf(name: string, rows: Cell[][]): Promise<Uint8Array> {
  const widthOf = (column: number): number =>
    rows.reduce((widest, row) => Math.max(widest, Math.min(60, String(row[column]).length + 2)), 0);
  return writeXlsx({
    sheets: [
      {
        name,
        rows: rows.map((row) =>
          row.map((cell) => (typeof cell === 'string' ? shorten(cell, MAX_CELL_LENGTH) : cell)),
        ),
        columns: rows[0]?.map((_, column) => ({ width: widthOf(column) })),
        freezePane: { rows: 1 },
      },
    ],
  });
}
