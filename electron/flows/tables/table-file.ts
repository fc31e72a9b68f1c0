import { parse } from 'csv-parse/sync';
import { formatValue } from 'hucre';
import { readXlsx } from 'hucre/xlsx';
import path from 'node:path';
import { fromBufferPromise } from 'yauzl';
import { MAX_TABLE_BYTES } from '#shared/cases/case';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { megabytes, oneLine, quoted, shorten } from '#shared/text';
import { readInput } from '../../system/input-file';

const MAX_UNPACKED_BYTES = 200e6;
const MAX_ROWS = 200_000;
const DELIMITERS = [',', ';', '\t'];
/** A header is looked for in this many rows. */
export const HEADER_ROWS = 50;

export interface Sheet {
  name: string;
  /** Every cell is text, as the spreadsheet shows it. A cell that is merged downwards is repeated in each of its rows. */
  rows: string[][];
  /** Those repeated cells, as "row,column". */
  repeated: Set<string>;
  /** The rows in which one cell is merged across three columns or more. */
  banners: Set<number>;
}

/** Says how well the first rows of a CSV file were split. */
type Score = (rows: string[][]) => number;

export async function readTextFile(file: string, encoding = 'utf-8'): Promise<string> {
  const bytes = await readInput(file, MAX_TABLE_BYTES);
  const wrongEncoding = (): TapwardenError =>
    newError.INVALID_ENCODING(
      `The encoding of ${path.basename(file)} is not ${encoding.toUpperCase()}.`,
      'Save it as UTF-8, or name its encoding with --encoding, such as windows-1252, gbk or utf-16le.',
    );
  let text: string;
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Without `stream`, some versions of Node read windows-1252 as Latin-1, and lose € and curly quotes.
    text = decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch (error) {
    if (!(error instanceof RangeError)) throw wrongEncoding();
    throw newError.INVALID_ENCODING(
      `There is no encoding ${quoted(encoding)}.`,
      'Give one such as windows-1252, gbk, shift_jis or utf-16le.',
    );
  }
  if (text.includes('\0')) throw wrongEncoding();
  return text.replaceAll('\r\n', '\n');
}

function csvRows(text: string, score: Score): string[][] {
  const split = (delimiter: string, to = MAX_ROWS + 1): string[][] =>
    parse(text, { delimiter, to, relax_quotes: true, relax_column_count: true });
  const scored = DELIMITERS.map((delimiter) => {
    try {
      return { delimiter, score: score(split(delimiter, HEADER_ROWS)) };
    } catch (error) {
      // An unclosed quote is reported if the header is best split this way.
      return {
        delimiter,
        score: score(split(delimiter, Math.max(1, (error as { records: number }).records))),
      };
    }
  });
  const { delimiter } = scored.reduce((best, each) => (each.score > best.score ? each : best));
  // A carriage return ends a row only in a file whose first row ends with one.
  return split(delimiter).map((row) => row.map((cell) => cell.replaceAll('\r', '\n')));
}

async function workbookSheets(bytes: Buffer): Promise<Sheet[]> {
  let unpacked = 0;
  for await (const entry of (await fromBufferPromise(bytes)).eachEntry()) unpacked += entry.uncompressedSize;
  if (unpacked > MAX_UNPACKED_BYTES)
    throw new Error(`it unpacks to more than ${megabytes(MAX_UNPACKED_BYTES)}`);
  const { sheets } = await readXlsx(bytes, { readStyles: true, maxRows: MAX_ROWS + 1 });
  return sheets
    .filter(({ hidden, veryHidden }) => !hidden && !veryHidden)
    .map(({ name, rows: values, cells, merges = [] }) => {
      const rows = values.map((row, y) =>
        row.map((value, x) => {
          if (typeof value === 'string') return value.replace(/\r\n?/g, '\n');
          if (value === null || typeof value === 'boolean') return String(value ?? '');
          // The number 7 with the format 000 is the id 007.
          const format = cells?.get(`${y},${x}`)?.style?.numFmt ?? 'General';
          if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.\d+Z$/, '');
          return /^(General|@)$/i.test(format) ? String(value) : formatValue(value, format).trim();
        }),
      );
      const sheet: Sheet = { name, rows, repeated: new Set(), banners: new Set() };
      for (const { startRow, endRow, startCol, endCol } of merges) {
        if (endCol - startCol >= 2) sheet.banners.add(startRow);
        rows.slice(startRow + 1, endRow + 1).forEach((row, below) => {
          row[startCol] = rows[startRow]?.[startCol] ?? '';
          sheet.repeated.add(`${startRow + 1 + below},${startCol}`);
        });
      }
      return sheet;
    });
}

/** The visible sheets of an XLSX file, or the one sheet of a CSV file. */
export async function readSheets(file: string, encoding: string | undefined, score: Score): Promise<Sheet[]> {
  const name = path.basename(file);
  const isWorkbook = /\.xls[xm]$/i.test(file);
  if (!isWorkbook && !/\.(csv|tsv|txt)$/i.test(file))
    throw newError.INVALID_TABLE(`${name} is not a CSV or XLSX file.`, 'Save it as one of these.');
  try {
    const sheets: Sheet[] = isWorkbook
      ? await workbookSheets(await readInput(file, MAX_TABLE_BYTES))
      : [
          {
            name,
            rows: csvRows(await readTextFile(file, encoding), score),
            repeated: new Set(),
            banners: new Set(),
          },
        ];
    if (sheets.some(({ rows }) => rows.slice(MAX_ROWS).flat().some(Boolean)))
      throw new Error(`it has more than ${MAX_ROWS} rows`);
    return sheets;
  } catch (error) {
    if (error instanceof TapwardenError) throw error;
    throw newError.INVALID_TABLE(
      `${name} cannot be read (${shorten(oneLine(messageOf(error)), 200)}).`,
      'Open it in a spreadsheet program, and save it again without a password.',
    );
  }
}

export const filledCount = (row: string[]): number => row.filter((cell) => cell.trim() !== '').length;

/** A, B, … Z, AA. */
export const letterOf = (column: number): string =>
  (column >= 26 ? letterOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));
