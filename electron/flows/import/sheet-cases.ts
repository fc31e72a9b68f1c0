import type { CaseStep, TestCase } from '#shared/cases/case';
import { newError } from '#shared/errors';
import { numberedList } from '#shared/numbered-list';
import { headline, oneLine } from '#shared/text';
import { filledCount, type Sheet } from '../tables/table-file';
import { stepOf, stepsInCell } from './cell-steps';
import { type Columns, type Field, isRowNumber } from './columns';
import { scenarioInCell } from './gherkin';
import { plainText } from './rich-text';

/** A case, and the row on which it begins. */
export type PlacedCase = TestCase & { place: string };

type Row = Record<Field, string> & {
  /** Counts from 1, as in a spreadsheet. */
  at: number;
  /** The only text of a row that names a section. */
  heading?: string;
  /** Whether this field is merged with the row above. */
  isRepeated: (field: Field) => boolean;
};
/** The rows of one case, precondition or set of shared steps. */
type Block = { rows: [Row, ...Row[]]; section?: string };

const NO_CASE = /^(pre-?condition|test ?(set|plan|execution)|shared steps?)$/i;
const SHARED_STEPS = /^shared steps?$/i;

const clean = (cell = ''): string =>
  plainText(cell)
    .replaceAll('\u00a0', ' ')
    .replace(/[ \t]+$/gm, '')
    .trim();

export interface Layout {
  headerAt: number;
  columns: Columns;
  /** Read where the cell of `columns` is empty. */
  fallbacks: Columns;
}

function rowsOf({ rows, repeated, banners }: Sheet, { headerAt, columns, fallbacks }: Layout): Row[] {
  const header = rows[headerAt]?.join();
  const fields = [
    'id',
    'title',
    'action',
    'expected',
    'data',
    'section',
    'preconditions',
    'tags',
    'priority',
    'description',
    'kind',
    'number',
    'gherkin',
    'script',
    'preconditionId',
    'stepsType',
    'isSuite',
  ] satisfies Field[];
  return rows.flatMap((cells, at) => {
    if (at <= headerAt || filledCount(cells) === 0 || cells.join() === header) return [];
    const read = (field: Field): string =>
      clean(cells[columns[field] ?? -1]) || clean(cells[fallbacks[field] ?? -1]);
    const row = Object.fromEntries(fields.map((field) => [field, read(field)])) as Record<Field, string>;
    const isAlone = filledCount(cells) === 1 && (banners.has(at) || /^\D+$/.test(row.id));
    const isMarked =
      !row.action &&
      !row.expected &&
      cells.some(
        (cell, x) => x !== columns.title && x !== columns.section && /^(header|heading)$/i.test(cell.trim()),
      );
    const heading = isAlone ? clean(cells.join('')) : isMarked ? row.title || row.section : undefined;
    return {
      ...row,
      at: at + 1,
      heading,
      isRepeated: (field: Field) => repeated.has(`${at},${columns[field] ?? ''}`),
    };
  });
}

/** In Azure DevOps, a row that stands for the steps of another work item. */
const isReference = ({ kind, number, action }: Row): boolean =>
  SHARED_STEPS.test(kind) && number !== '' && action === '';

function continues(given: Row, [first]: Block['rows'], countsRows: boolean): boolean {
  const row = countsRows ? { ...given, id: '' } : given;
  if (isReference(row)) return true;
  if (row.preconditionId) return row.preconditionId === first.preconditionId;
  if (row.title === '') return row.id === '' || row.id === first.id || first.id === '';
  if (row.title !== first.title || (row.id !== '' && row.id !== first.id)) return false;
  if (row.id !== '' || row.isRepeated('title')) return true;
  // With no id, a title may be repeated for each step, or two cases may have one title.
  const startsAgain = Number(row.number) === 1 || numberedList(row.action).items[0]?.number === 1;
  return row.action !== '' && !startsAgain && (row.section === '' || row.section === first.section);
}

function blocksOf(rows: Row[], countsRows: boolean): Block[] {
  const blocks: Block[] = [];
  let [open, section]: [Block?, string?] = [];
  for (const row of rows) {
    if (row.heading !== undefined || row.isSuite) [open, section] = [undefined, row.heading];
    else if (open && continues(row, open.rows, countsRows)) open.rows.push(row);
    // A row with only a number is the end of a formula that was filled down.
    else if (row.title || row.action || row.expected || row.gherkin || row.script)
      blocks.push((open = { rows: [row], section }));
  }
  return blocks;
}

function stepsOfRows(rows: Row[], shared: (id: string) => CaseStep[] | undefined): CaseStep[] {
  const steps: CaseStep[] = [];
  for (const [position, row] of rows.entries()) {
    const last = steps.at(-1);
    if (isReference(row)) {
      const isListed = rows[position + 1]?.number.startsWith(`${row.number}.`);
      if (!isListed)
        steps.push(...(shared(row.id) ?? [{ action: `Do the shared steps "${row.title}"`, expected: '' }]));
    } else if (row.action && !(last && row.isRepeated('action'))) {
      // An expected result that is merged over several steps comes after the last of them.
      if (last && row.isRepeated('expected')) last.expected = '';
      const { intro, items } = numberedList(row.action);
      steps.push(
        stepOf({ ...row, action: !intro && items.length === 1 ? (items[0]?.text ?? '') : row.action }),
      );
    } else if (last && row.expected && !row.isRepeated('expected'))
      last.expected = `${last.expected}\n${row.expected}`.trim();
  }
  return steps;
}

function contentOf(
  { rows }: Block,
  shared: (id: string) => CaseStep[] | undefined,
): Pick<TestCase, 'steps' | 'examples' | 'expected'> {
  const [first] = rows;
  const [only, ...others] = rows.filter((row) => row.action || row.expected || isReference(row));
  const isGherkin = first.stepsType === 'gherkin';
  const gherkin = isGherkin
    ? numberedList(first.action)
        .items.map(({ text }) => text)
        .join('\n')
    : first.gherkin;
  const scenario = scenarioInCell(gherkin);
  if (scenario && (isGherkin || !only?.action)) return scenario;
  const steps =
    others.length > 0 || (only && isReference(only))
      ? stepsOfRows(rows, shared)
      : stepsInCell(
          { ...(only ?? first), action: only?.action || first.script || first.gherkin },
          { isQuoted: first.stepsType !== '' },
        );
  const [last, overall] = [
    steps.at(-1),
    first.action === '' && (others.length > 0 || steps.length === 0) ? first.expected : '',
  ];
  // The title's own row may have the expected result of the whole case.
  if (last && overall) last.expected = `${last.expected}\n${overall}`.trim();
  return { steps, expected: last ? undefined : overall || undefined };
}

/** The cases of a sheet. Those without an id have an empty one. */
export function casesOfSheet(sheet: Sheet, layout: Layout, defaultSection?: string): PlacedCase[] {
  const blocks = blocksOf(
    rowsOf(sheet, layout),
    isRowNumber(sheet.rows[layout.headerAt]?.[layout.columns.id ?? -1]),
  );
  const others = new Map(
    blocks
      .filter(({ rows: [{ kind }] }) => NO_CASE.test(kind))
      .flatMap((block) => [block.rows[0].id, block.rows[0].preconditionId].map((id) => [id, block] as const)),
  );
  others.delete('');
  const shared = (id: string): CaseStep[] | undefined => {
    const block = others.get(id);
    return block && contentOf(block, () => undefined).steps;
  };
  const preconditionOf = (text: string): string => {
    const named = text.split(/[;,]/).map((id) => others.get(id.trim())?.rows[0]);
    return named.every(Boolean) ? named.map((row) => row?.description || row?.title).join('\n') : text;
  };
  return blocks
    .filter(({ rows: [{ kind }] }) => !NO_CASE.test(kind))
    .map((block): PlacedCase => {
      const [first] = block.rows;
      const place = `row ${first.at}${defaultSection ? ` of the sheet ${defaultSection}` : ''}`;
      const content = contentOf(block, shared);
      if (!first.title && !first.id)
        throw newError.INVALID_TABLE(`The steps on ${place} belong to no case.`, 'Give that row a title.');
      const any = (field: Field): string | undefined =>
        block.rows.find((row) => row[field] && !isReference(row))?.[field];
      return {
        id: oneLine(first.id),
        title: oneLine(first.title) || headline(content.steps[0]?.action ?? first.id, 80),
        section: any('section') ?? block.section ?? defaultSection,
        priority: any('priority')?.replace(/^undefined$/, '') || undefined,
        description: any('description'),
        preconditions: preconditionOf(any('preconditions') ?? '') || undefined,
        tags: [
          ...new Set(
            any('tags')
              ?.split(/[,;，\n]/)
              .map(oneLine)
              .filter(Boolean),
          ),
        ],
        ...content,
        place,
      };
    });
}
