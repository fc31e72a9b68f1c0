import { type CaseField, caseFields, fieldNames, type ReadOptions } from '#shared/cases/case';
import { newError, type TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';
import { filledCount, HEADER_ROWS, letterOf } from '../tables/table-file';

/** Beside the fields that a person can choose, some exports have columns that say how to read a row. */
export type Field =
  CaseField | 'kind' | 'number' | 'gherkin' | 'script' | 'preconditionId' | 'stepsType' | 'isSuite';
export type Columns = Partial<Record<Field, number>>;

const ROW_NUMBERS = 'no, nr, #, s no, sr no, sl no';

/** The headers of each field. One from an earlier text wins over one from a later text, and two from one text are ambiguous. */
const HEADERS: Record<Field, string[]> = {
  id: [
    'issue key, key',
    'v2.id',
    'id, case id, test id, test case id, tc id, issue id, 用例编号',
    'case no, case number, test no, test case no, test case number, tc, tc no, test case #, case #, test #, tc #, 编号',
    ROW_NUMBERS,
  ],
  title: [
    'title, test title, case title, test case title, 用例标题, 用例名称, titel, titre, título',
    'name, test name, case name, test case name, summary, test summary, test case summary, 标题',
    'test case, test cases, case, test, testfall',
    'scenario, test scenario, test case description, test description, check',
  ],
  action: [
    'steps (step), step action, test script (step-by-step) - step, steps_actions',
    'action, actions, steps, test steps, step description, test step description, steps to reproduce, steps to execute, procedure, test procedure, instructions, 步骤, 测试步骤, 操作步骤, schritte, testschritte, étapes, pasos',
    'step, test step',
  ],
  expected: [
    'steps (expected result), step expected, test script (step-by-step) - expected result, steps_result',
    'expected, expected result, expected results, expected output, expected outcome, expected behavior, expected behaviour, expectation, 预期, 预期结果, erwartetes ergebnis, résultat attendu, resultado esperado',
    'result, test result',
  ],
  data: [
    'steps (additional info), test script (step-by-step) - test data, steps_data',
    'data, test data, input, input data, 测试数据',
  ],
  section: [
    'section hierarchy',
    'section, folder, suite, test repo, test repository path, 所属模块',
    'module, area path, 模块',
    'feature, area, menu name',
    'component',
    'category',
  ],
  preconditions: [
    'preconditions, precondition, prerequisites, prerequisite, 前置条件, vorbedingung, vorbedingungen',
  ],
  tags: ['tags, tag, labels, label', 'keywords, 关键词'],
  priority: ['priority, 优先级', 'test priority'],
  description: ['objective', 'description'],
  kind: ['issue type, work item type'],
  number: ['step no, step #, step number, step id', 'step, test step'],
  gherkin: ['gherkin definition, test script (bdd)'],
  script: ['test script (plain text)'],
  preconditionId: [],
  stepsType: ['steps_type'],
  isSuite: ['suite_without_cases'],
};

/** Without a column for these, a case would silently lack a part. */
const ESSENTIAL: Field[] = ['id', 'title', 'action', 'expected'];

const keyOf = (header: string): string =>
  header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]/gu, '');

const KEYS = Object.entries(HEADERS).map(
  ([field, groups]) => [field as Field, groups.map((group) => group.split(', ').map(keyOf))] as const,
);
const KNOWN = new Set(KEYS.flatMap(([, groups]) => groups.flat()));

/** A remark in brackets is left out, as in "Expected result (ER)". */
const knownKeyOf = (header: string): string =>
  KNOWN.has(keyOf(header)) ? keyOf(header) : keyOf(header.replace(/\(.*\)/s, ''));

/** Whether a column may count the rows, and not the cases. */
export const isRowNumber = (header = ''): boolean =>
  ROW_NUMBERS.split(', ').map(keyOf).includes(keyOf(header));

const knownCount = (row: string[]): number =>
  new Set(row.map(knownKeyOf).filter((key) => KNOWN.has(key))).size;

/** The row with the most known headers, or else the widest. A header that is merged over two rows ends with the second. */
export function findHeader(rows: string[][]): { at: number; known: number; score: number } {
  let best = { at: 0, known: 0, score: 0 };
  rows.slice(0, HEADER_ROWS).forEach((row, at) => {
    const known = knownCount(row);
    const score = known > 1 ? known * 1000 : filledCount(row);
    if (score > best.score || (known > 1 && score === best.score && at === best.at + 1))
      best = { at, known, score };
  });
  return best;
}

function namedColumn(header: string[], field: CaseField, name: string): number {
  const byLetter = header.findIndex((_, at) => letterOf(at) === name);
  const byHeader = header.flatMap((each, at) => (keyOf(each) === keyOf(name) ? at : []));
  const [column] = byLetter >= 0 ? [byLetter] : byHeader.length === 1 ? byHeader : [];
  if (column !== undefined) return column;
  throw newError.INVALID_TABLE(
    `There ${byHeader.length > 1 ? 'are several columns' : 'is no column'} ${quoted(name)} for the ${field}.`,
    `Give a column's letter. ${listed(header)}`,
  );
}

const nameOf = (header: string[], at: number): string => `${letterOf(at)} ${quoted(header[at] ?? '')}`;

const listed = (header: string[]): string =>
  `The columns are ${header.flatMap((each, at) => (each.trim() && at < 30 ? nameOf(header, at) : [])).join(', ')}.`;

/** `problem` is set if a person must choose. `columns` is then a guess. */
export function mapColumns(
  header: string[],
  rows: string[][],
  given: ReadOptions['columns'] = {},
): { columns: Columns; fallbacks: Columns; problem?: TapwardenError } {
  const keys = header.map(knownKeyOf);
  const valuesOf = (at: number): string[] => rows.flatMap((row) => row[at]?.trim() || []);
  const isNumbers = (at: number): boolean => valuesOf(at).every((value) => /^(step )?[\d.]+$/i.test(value));
  const isVerdicts = (at: number): boolean =>
    valuesOf(at).every((value) =>
      /^(pass(ed)?|fail(ed)?|blocked|ok|nok|not run|untested|n\/?a)$/i.test(value),
    );
  const [columns, fallbacks]: [Columns, Columns] = [{}, {}];
  const problems: TapwardenError[] = [];
  for (const field of caseFields) if (given[field]) columns[field] = namedColumn(header, field, given[field]);

  for (const [field, groups] of KEYS.filter(([each]) => !(each in given))) {
    const fits = (at: number): boolean =>
      !Object.values(columns).includes(at) &&
      (field === 'isSuite' || valuesOf(at).length > 0) &&
      !(field === 'action' && isNumbers(at)) &&
      !(field === 'expected' && isVerdicts(at));
    const [[first, ...others] = [], [fallback] = []] = groups
      .map((group) => keys.flatMap((key, at) => (group.includes(key) && fits(at) ? at : [])))
      .filter(({ length }) => length > 0);
    if (first === undefined) continue;
    columns[field] = first;
    // TestRail fills one pair of columns or the other, by the template of the case.
    const isTestRail = keys.includes('stepsstep') && (field === 'action' || field === 'expected');
    if (isTestRail || (field === 'id' && keys.includes('issueid'))) fallbacks[field] = fallback;
    const rival = others.find((at) => rows.some((row) => row[at] && row[first] && row[at] !== row[first]));
    if (rival === undefined) fallbacks[field] ??= others[0];
    else if (ESSENTIAL.includes(field))
      problems.push(
        newError.AMBIGUOUS_COLUMNS(
          `The columns ${nameOf(header, first)} and ${nameOf(header, rival)} could both be the ${fieldNames[field as CaseField].toLowerCase()}.`,
          `Choose one, such as with --column ${field}=${letterOf(first)}.`,
        ),
      );
  }
  // Xray groups rows by their Issue ID, and names a precondition by it.
  if (keys.includes('issueid')) columns.preconditionId = keys.indexOf('issueid');
  if (columns.title === undefined && columns.description !== undefined && columns.action !== undefined)
    [columns.title, columns.description] = [columns.description, undefined];

  const hasHeader = (field: Field): boolean =>
    field in given ||
    columns[field] !== undefined ||
    HEADERS[field]
      .join(', ')
      .split(', ')
      .some((each) => keys.includes(keyOf(each)));
  const isUnread = (at: number): boolean =>
    !KNOWN.has(keys[at] ?? '') &&
    !Object.values(columns).includes(at) &&
    valuesOf(at).some((value) => /\s/.test(value));
  const missing =
    columns.title === undefined
      ? 'title'
      : keys.some((_, at) => isUnread(at)) && !hasHeader('gherkin') && !hasHeader('script')
        ? (['action', 'expected'] as const).find((field) => !hasHeader(field))
        : undefined;
  if (missing === 'title' && !('title' in given) && hasHeader('title'))
    problems.unshift(
      newError.AMBIGUOUS_COLUMNS(
        'There are no cases, because the column of their titles is empty.',
        'Check the file, or choose another column with --column title=LETTER.',
      ),
    );
  else if (missing)
    problems.unshift(
      newError.AMBIGUOUS_COLUMNS(
        `It is not clear which column has the ${fieldNames[missing].toLowerCase()}. ${listed(header)}`,
        `Choose one with --column ${missing}=LETTER${missing === 'title' ? '' : `, or none with --column ${missing}=`}.`,
      ),
    );
  return { columns, fallbacks, problem: problems[0] };
}
