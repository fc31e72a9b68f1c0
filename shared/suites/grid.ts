import { formatRate, titleOfResult } from '../flows/results';
import { type Status, statusNames, statusOf, type Suite, type SuiteResult, worstStatus } from './suite';

export interface GridCell {
  status: Status;
  label: string;
  /** Of a repeated test, the attempt that its status comes from. */
  result: SuiteResult;
}

export interface GridRow {
  title: string;
  caseId?: string;
  status: Status;
  cells: (GridCell | undefined)[];
}

function cellOf(results: SuiteResult[] = []): GridCell | undefined {
  const status = worstStatus(results.map(statusOf));
  const result = results.find((each) => statusOf(each) === status);
  return result && { status, label: results.length > 1 ? formatRate(results) : statusNames[status], result };
}

/** A row for each test and row of data, and a column for each device and condition. */
export function gridOf({ results, eachDevice }: Pick<Suite, 'results' | 'eachDevice'>): {
  columns: string[];
  rows: GridRow[];
} {
  const columnOf = ({ device, condition }: SuiteResult): string =>
    [eachDevice && device, condition].filter(Boolean).join(', ') || 'Result';
  const columns = [...new Set(results.map(columnOf))];
  const rows = new Map<string, { first: SuiteResult; cells: SuiteResult[][] }>();
  for (const result of results) {
    const key = `${result.test}\n${result.row ?? ''}`;
    const row = rows.get(key) ?? { first: result, cells: [] };
    (row.cells[columns.indexOf(columnOf(result))] ??= []).push(result);
    rows.set(key, row);
  }
  return {
    columns,
    rows: [...rows.values()].map(({ first, cells }) => ({
      title: titleOfResult({ ...first, condition: undefined }),
      caseId: first.caseId,
      status: worstStatus(cells.flat().map(statusOf)),
      cells: columns.map((_, at) => cellOf(cells[at])),
    })),
  };
}
