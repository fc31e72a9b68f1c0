import path from 'node:path';
import { caseFields, type Mapping, MAX_CASES, type ReadOptions, type TestCase } from '#shared/cases/case';
import { type ErrorInfo, errorInfoOf, newError, TapwardenError } from '#shared/errors';
import { oneLine, quoted, shorten } from '#shared/text';
import { sha256 } from '../../system/hash';
import { filledCount, letterOf, readSheets, readTextFile, type Sheet } from '../tables/table-file';
import { findHeader, mapColumns } from './columns';
import { casesOfFeature } from './gherkin';
import { casesOfSheet, type Layout, type PlacedCase } from './sheet-cases';

export interface CaseFile {
  cases: TestCase[];
  warnings: string[];
  /** Only a table has one. */
  mapping?: Mapping;
  /** Set if there are no cases until a person has changed the options or the file. */
  problem?: ErrorInfo;
}

interface MappedSheet extends Layout {
  sheet: Sheet;
  known: number;
  problem?: TapwardenError;
}

/** A case without an id gets one from its section and title, so that it is found again in a later file. */
function withIds(cases: (TestCase & Partial<PlacedCase>)[]): TestCase[] {
  if (cases.length > MAX_CASES)
    throw newError.INVALID_TABLE(`There are more than ${MAX_CASES} cases.`, 'Split the file.');
  if (cases.length === 0)
    throw newError.INVALID_TABLE('There are no cases in the file.', 'Check that it is the right file.');
  const places = new Map<string, string>();
  return cases.map(({ place = '', ...found }) => {
    const own = place || quoted(found.title);
    if (places.has(found.id))
      throw newError.INVALID_TABLE(
        `Two cases have the id ${quoted(found.id)}: ${places.get(found.id) ?? ''} and ${own}.`,
        'Give each case its own id, or import one sheet at a time into its own folder.',
      );
    let { id } = found;
    for (let copy = 0; id === '' || places.has(id); copy++)
      id = `auto-${sha256(JSON.stringify([found.section, found.title, copy])).slice(0, 8)}`;
    places.set(id, own);
    return { ...found, id };
  });
}

function mapSheet(sheet: Sheet, { headerRow, columns }: ReadOptions): MappedSheet {
  const found = findHeader(sheet.rows);
  const headerAt = headerRow === undefined ? found.at : headerRow - 1;
  const [header = [], ...rows] = sheet.rows.slice(headerAt);
  const mapped = { sheet, headerAt, known: found.known };
  try {
    return { ...mapped, ...mapColumns(header, rows, columns) };
  } catch (error) {
    return { ...mapped, columns: {}, fallbacks: {}, problem: TapwardenError.from(error) };
  }
}

function mappingOf({ sheet: { rows }, headerAt, columns }: MappedSheet, all: Sheet[]): Mapping {
  const [header = [], ...below] = rows.slice(headerAt);
  const sampleOf = (at: number): string =>
    shorten(oneLine(below.find((row) => row[at]?.trim())?.[at] ?? ''), 60);
  return {
    sheets: all.map(({ name }) => name),
    headerRow: headerAt + 1,
    columns: header
      .map((each, at) => ({ letter: letterOf(at), header: oneLine(each), sample: sampleOf(at) }))
      .filter((each) => each.header || each.sample),
    chosen: Object.fromEntries(
      caseFields.flatMap((field) =>
        columns[field] === undefined ? [] : [[field, letterOf(columns[field])]],
      ),
    ),
  };
}

async function readTable(file: string, options: ReadOptions): Promise<CaseFile> {
  const all = (await readSheets(file, options.encoding, (rows) => findHeader(rows).score)).filter(
    ({ rows }) => rows.some(filledCount),
  );
  const named = all.filter(
    ({ name }) => (options.sheet?.toLowerCase() ?? name.toLowerCase()) === name.toLowerCase(),
  );
  const mapped = named.map((sheet) => mapSheet(sheet, options));
  const [best] = [...mapped].sort((a, b) => b.known - a.known);
  if (!best)
    throw all.length === 0
      ? newError.INVALID_TABLE(`${path.basename(file)} is empty.`, 'Check that it is the right file.')
      : newError.INVALID_TABLE(
          `There is no sheet ${quoted(options.sheet ?? '')}.`,
          `The sheets are ${all.map(({ name }) => quoted(name)).join(', ')}.`,
        );
  const withCases = mapped.filter(
    ({ columns }) =>
      columns.title !== undefined && (columns.action ?? columns.expected ?? columns.gherkin) !== undefined,
  );
  const chosen = withCases.length > 0 ? withCases : [best];
  const unclear = chosen.find(({ problem }) => problem);
  const mapping = mappingOf(unclear ?? chosen[0] ?? best, all);
  const warnings = mapped
    .filter((each) => !chosen.includes(each))
    .map(({ sheet }) => `The sheet ${quoted(sheet.name)} was left out, because it has no columns for cases.`);
  try {
    if (unclear?.problem) throw unclear.problem;
    const cases = chosen.flatMap((each) =>
      casesOfSheet(each.sheet, each, chosen.length > 1 ? each.sheet.name : undefined),
    );
    return { cases: withIds(cases), warnings, mapping };
  } catch (error) {
    return { cases: [], warnings, mapping, problem: errorInfoOf(error) };
  }
}

export async function readCases(file: string, options: ReadOptions): Promise<CaseFile> {
  if (!/\.feature$/i.test(file)) return readTable(file, options);
  return {
    cases: withIds(casesOfFeature(await readTextFile(file, options.encoding), path.basename(file))),
    warnings: [],
  };
}
