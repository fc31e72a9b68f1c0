import path from 'node:path';
import { variableNameOf } from '#shared/flows/values';
import { newError, type TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';
import { filledCount, HEADER_ROWS, letterOf, readSheets } from './table-file';

const MAX_DATA_ROWS = 10_000;

/** A title above the header has one cell, and does not reach the last column. */
function headerIn(rows: string[][]): number {
  const isWide = rows.slice(0, HEADER_ROWS).some((row) => filledCount(row) > 1);
  return rows.findIndex((row) => filledCount(row) >= (isWide ? 2 : 1));
}

/** The right delimiter splits the rows as it splits the header. */
function score(rows: string[][]): number {
  const [header = [], ...rest] = rows.slice(headerIn(rows)).filter(filledCount);
  return rest.filter(({ length }) => length === header.length).length * (header.length - 1);
}

/** The rows of a table, each as variables that are named by the headers. */
export async function readDataRows(file: string, encoding?: string): Promise<Record<string, string>[]> {
  const refusal = (problem: string, next: string): TapwardenError =>
    newError.INVALID_TABLE(`${path.basename(file)} ${problem}.`, next);
  const sheets = (await readSheets(file, encoding, score)).filter(({ rows }) => rows.some(filledCount));
  if (sheets.length > 1) throw refusal('has several sheets with data', 'Keep one, or hide the others.');
  const all = (sheets[0]?.rows ?? []).filter(filledCount);
  const start = headerIn(all);
  const [header = [], ...rows] = all.slice(start);
  // Otherwise one value with a comma would hide the header and the rows above it.
  if (start > 2 || (start > 0 && rows.some((row) => row.length < header.length)))
    throw refusal('has rows with more cells than its header', 'Put values that contain a comma in quotes.');
  if (rows.length === 0) throw refusal('has no rows below its header', 'Add a row for each run.');
  if (rows.length > MAX_DATA_ROWS) throw refusal(`has more than ${MAX_DATA_ROWS} rows`, 'Split it.');
  const names = header.map(variableNameOf);
  const twice = names.find((name, at) => name !== '' && names.indexOf(name) < at);
  if (twice !== undefined) throw refusal(`has two columns named ${quoted(twice)}`, 'Rename one.');
  return rows.map((row) => {
    const stray = row.findIndex((cell, at) => !names[at] && cell.trim() !== '');
    if (stray >= 0)
      throw refusal(
        `has a value in column ${letterOf(stray)}, which has no header`,
        'Name the column, or put values that contain the delimiter in quotes.',
      );
    return Object.fromEntries(names.flatMap((name, at) => (name ? [[name, row[at] ?? '']] : [])));
  });
}
