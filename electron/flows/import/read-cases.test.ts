import { writeXlsx } from 'hucre/xlsx';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { corpus, lacks } from '../../../testing/requirements';
import { tempFolder } from '../../../testing/rig';
import { writeFiles } from '../../../testing/write-files';
import { numberedList } from '#shared/numbered-list';
import { readDataRows } from '../tables/data-rows';
import { readCases } from './read-cases';

const fileOf = (content, name = 'cases.csv') => writeFiles(tempFolder(), { [name]: content });
const short = ({ id, title, steps }) => [
  id,
  title,
  ...steps.map(({ action, expected }) => `${action} > ${expected}`),
];
async function read(content, options = {}, name?) {
  const { cases, problem } = await readCases(fileOf(content, name), options);
  if (problem) throw new Error(`${problem.message} ${problem.next}`);
  return cases;
}
const workbook = async (...sheets) => Buffer.from(await writeXlsx({ sheets }));

const CASES = [
  ['007', 'Sign in', 'Open Shop > ', 'Tap "Sign in", twice > Café €5 shows'],
  ['008', 'Sign out', 'Tap Sign out > The form shows'],
];
const CLEAN = `ID,Title,Steps,Expected result
007,Sign in,"1. Open Shop
2. Tap ""Sign in"", twice",Café €5 shows
008,Sign out,Tap Sign out,The form shows
`;

describe.skipIf(lacks('real case files', '../shared'))('a real file', () => {
  it.each([
    ['testrail-row-per-case.csv', 4, 16],
    ['qase-export.csv', 7, 27],
    ['xray-from-testrail.csv', 5, 6],
    ['xray-from-zephyr-scale.csv', 6, 24],
    ['xray-from-qtest.csv', 5, 17],
    ['zentao-chinese-template.csv', 18, 16],
    ['api-checklist-merged-header.xlsx', 62, 0],
    ['mobile-login.feature', 4, 26],
  ])('%s has %i cases and %i steps', async (name, ...counts) => {
    const { cases } = await readCases(path.join(corpus, 'cases', name), {});
    expect([new Set(cases.map(({ id }) => id)).size, cases.flatMap(({ steps }) => steps).length]).toEqual(
      counts,
    );
  });
});

it.each(
  Object.entries({
    clean: CLEAN,
    'a byte order mark and CRLF': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
    'semicolons, a title, empty rows and another case': `sep=;\nShop, release 2;;;\n;;;\n id ;TITLE;steps;EXPECTED RESULT\n\n007;Sign in;"1) Open Shop\n2) Tap ""Sign in"", twice";2) Café €5 shows\n;;;\n008;Sign out;Tap Sign out;The form shows`,
    'tabs, and steps on one line': `ID\tTitle\tSteps\tExpected\n007\tSign in\t1. Open Shop 2. Tap "Sign in", twice\tCafé €5 shows\n008\tSign out\t1. Tap Sign out\t1. The form shows\n`,
    'TestRail, a row for each step': `ID,Title,Steps,Expected Result,Steps,Steps (Step),Steps (Expected Result)\n007,Sign in,,,1. Open…,Open Shop,\n,,,,,"Tap ""Sign in"", twice",Café €5 shows\n008,Sign out,Tap Sign out,The form shows,,,\n`,
    'formatted cells': `ID,Title,Steps,Expected Result (ER)\n007,Sign in,"<ol>\n<li><p>Open <b>Shop</b></p></li>\n<li>Tap &quot;Sign in&quot;, twice</li></ol>",<p>Caf&eacute; €5 shows</p>\n008,Sign out,Tap Sign out,The form shows\n`,
    'Zephyr Scale': `Key,Name,Status,Test Script (Step-by-Step) - Step,Test Script (Step-by-Step) - Expected Result,Test Script (Plain Text)\n007,Sign in,Draft,Open Shop,,\n,,,"Tap ""Sign in"", twice",Café €5 shows,\n008,Sign out,Draft,Tap Sign out,The form shows,\n`,
    'Zephyr Squad': `issuekey,Summary,TestStep,Test Data,Test Result\n007,Sign in,Open Shop,,\n,,"Tap ""Sign in"", twice",,Café €5 shows\n008,Sign out,Tap Sign out,,The form shows\n`,
    'Azure DevOps, with shared steps': `ID,Work Item Type,Title,Test Step,Step Action,Step Expected\n007,Test Case,Sign in,,,\n9,Shared Steps,Start,1,,\n,,,2,"Tap ""Sign in"", twice",Café €5 shows\n9,Shared Steps,Start,,,\n,,,1,Open Shop,\n008,Test Case,Sign out,1,Tap Sign out,The form shows\n`,
    'a free sheet with step numbers, results and a repeated header': `No.,Test Case ID,Test Case,Step,Test Steps,Expected,Result\n1,007,Sign in,1,Open Shop,,Pass\n2,007,Sign in,2,"Tap ""Sign in"", twice",Café €5 shows,Fail\nNo.,Test Case ID,Test Case,Step,Test Steps,Expected,Result\n3,008,Sign out,1,Tap Sign out,The form shows,\n`,
  }),
)('reads %s', async (_, text) => expect((await read(text)).map(short)).toEqual(CASES));

it('does not take the number of a row for a new case, nor a tag in a step for formatting', async () => {
  const cases = await read(
    'No.,Title,Steps\n1,Search,Open it\n2,,Type <script>a</script>\n3,Search,Type <br>\n4,Pay,Pay\n',
  );
  expect(cases.map(short)).toEqual([
    ['1', 'Search', 'Open it > ', 'Type <script>a</script> > ', 'Type <br> > '],
    ['4', 'Pay', 'Pay > '],
  ]);
});

it('reads a workbook with merged cells, formatted ids and other sheets', async () => {
  const cells = new Map(
    [
      [3, 7],
      [5, 8],
    ].map(([row, value]) => [`${row},0`, { value, style: { numFmt: '000' } }]),
  );
  const down = (column, startRow, endRow) => ({ startRow, endRow, startCol: column, endCol: column });
  const sheet = {
    name: 'Cases',
    rows: [
      ['Release 2'],
      ['ID', 'Title', 'Steps', 'Expected result', 'Tags'],
      ['Account'],
      [7, 'Sign in', 'Open Shop', 'Café €5 shows', 'smoke'],
      [null, null, 'Tap "Sign in", twice'],
      [8, 'Sign out', 'Tap Sign out', 'The form shows'],
    ],
    cells,
    merges: [
      { startRow: 2, endRow: 2, startCol: 0, endCol: 3 },
      down(0, 3, 4),
      down(1, 3, 4),
      down(3, 3, 4),
      down(4, 3, 5),
    ],
  };
  const cases = await read(await workbook({ name: 'Cover', rows: [['Name', 'Shop']] }, sheet), {}, 'a.xlsx');
  expect(cases.map(short)).toEqual(CASES);
  expect(cases[1]).toMatchObject({ section: 'Account', tags: ['smoke'] });
});

it('refuses text that is not UTF-8, and reads it with its encoding', async () => {
  const western = Buffer.from(CLEAN.replace('€', '\x80'), 'latin1');
  const wide = Buffer.from(CLEAN.replace('é €', ''), 'utf16le');
  for (const bytes of [western, wide])
    await expect(read(bytes)).rejects.toThrow('The encoding of cases.csv is not UTF-8');
  expect((await read(western, { encoding: 'windows-1252' })).map(short)).toEqual(CASES);
  expect(await read(wide, { encoding: 'utf-16le' })).toHaveLength(2);
  await expect(read(CLEAN, { encoding: 'klingon' })).rejects.toThrow('no encoding "klingon"');
});

it('names what is ambiguous or broken, and takes a mapping', async () => {
  const unknown = 'Was,Wie,Dann\nSign in,Open Shop,It opens\n';
  for (const [text, message] of [
    [unknown, /not clear which column has the title.*A "Was"/],
    ['Title,How to,Expected\nSign in,Open the shop,It opens\n', /not clear which column has the steps/],
    [
      'Title,Steps,Action\nSign in,Open Shop,Delete it\n',
      /B "Steps" and C "Action" could both be the steps.*--column action=B/,
    ],
    ['ID,Title,Steps\n1,a,b\n2,c,d\n1,e,f\n', /Two cases have the id "1": row 2 and row 4/],
    ['ID,Title,Steps\n1,a,"b\n2,c,d\n', /Quote Not Closed/],
    ['ID,Title,Steps\n', /no cases/],
    ['', /is empty/],
    [Buffer.alloc(21 * 1024 ** 2, 'a'), /larger than/],
  ])
    await expect(read(text)).rejects.toThrow(message);
  await expect(read('PK not a zip', {}, 'a.xlsx')).rejects.toThrow('a.xlsx cannot be read');
  await expect(read('Scenario: a\n', {}, 'a.feature')).rejects.toThrow('not valid Gherkin on line 1');
  const [mapped] = await read(unknown, { columns: { title: 'was', action: 'B', expected: 'Dann' } });
  expect(short(mapped)).toEqual([expect.stringMatching(/^auto-/), 'Sign in', 'Open Shop > It opens']);
});

it('reads ids, tags, tables and outlines from Gherkin', async () => {
  const text = `@shop\nFeature: Cart\n Rule: Codes\n  @C12 @smoke\n  Scenario Outline: Apply\n   When I type <promo code>\n    | a | b |\n   Then it is <state>\n   And nothing else\n   Examples:\n    | promo code | state |\n    | SAVE10 | valid |\n`;
  expect(await read(text, {}, 'a.feature')).toEqual([
    {
      id: 'C12',
      title: 'Apply',
      section: 'Cart > Codes',
      tags: ['shop', 'smoke'],
      steps: [
        { action: 'When I type <promo code>', data: 'a | b', expected: '' },
        { action: 'Then it is <state>', expected: 'it is <state>' },
        { action: 'And nothing else', expected: 'nothing else' },
      ],
      examples: [{ 'promo code': 'SAVE10', state: 'valid' }],
    },
  ]);
});

it.each([
  ['1. Open Shop 2. Tap Sign in', ['Open Shop', 'Tap Sign in']],
  ['1. Set it to 2. 2. Save 1.5 l', ['Set it to 2.', 'Save 1.5 l']],
  [
    'Step 1: Open\n   1. inner\nStep 2: Set it to 3. Then save',
    ['Open\n   1. inner', 'Set it to 3. Then save'],
  ],
  ['1、打开；2、点击', ['打开；', '点击']],
  ['Wait 1. Then go', []],
])('splits %j', (text, items) => expect(numberedList(text).items.map((item) => item.text)).toEqual(items));

it('reads data rows as text, and refuses a table that would be misread', async () => {
  const rows = [
    { user: 'a, b', First_name: '007' },
    { user: ' c', First_name: '' },
  ];
  for (const text of ['user,First name\n"a, b",007\n c,\n', 'Users;\n\nuser;First name\na, b;007\n;\n c;\n'])
    expect(await readDataRows(fileOf(text))).toEqual(rows);
  expect(await readDataRows(fileOf('user\na\nb\n'))).toEqual([{ user: 'a' }, { user: 'b' }]);
  for (const [text, message] of [
    ['a,a\n1,2\n', 'two columns named "a"'],
    ['a,b\n1,2,3\n', 'column C, which has no header'],
    ['user\nSmith, J\nLee\n', 'more cells than its header'],
    ['a,b\n', 'no rows'],
  ])
    await expect(readDataRows(fileOf(text))).rejects.toThrow(message);
});
