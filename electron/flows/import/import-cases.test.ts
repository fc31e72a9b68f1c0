import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../../testing/rig';
import { writeFiles } from '../../../testing/write-files';
import { FlowReader } from '../parse/reader';
import { importCases } from './import-cases';

function project() {
  const home = tempFolder();
  const folder = path.join(home, 'tests');
  const load = (rows: string) =>
    importCases(writeFiles(home, { 'a.csv': `ID,Title,Tags,Steps,Expected\n${rows}` }), folder, {});
  return { folder, load };
}

async function stepsOf(file: string) {
  const reader = new FlowReader();
  const flow = await reader.read(file);
  expect(reader.faults).toEqual([]);
  return flow.steps.map(({ command, args, steps }) =>
    [
      command === 'manual' ? args.action : command,
      args.expected,
      args.outdated && 'outdated',
      ...(steps ?? []).map((step) => step.command),
    ]
      .filter(Boolean)
      .join(' | '),
  );
}

it("keeps a case's text as text, and its file inside the folder", async () => {
  const { folder, load } = project();
  const { cases } = await load(
    '../../x,"yes: ${1+1} #",,"Type ${process.exit()} “a”\n---\n- back",null\nCON,nul,,a,b\nC.O.N,nul,,a,b\n',
  );
  expect(cases.map(({ file }) => path.dirname(file))).toEqual([folder, folder, folder]);
  expect(await stepsOf(cases[0].file)).toEqual(['Type \\${process.exit()} “a”\n---\n- back | null']);
  expect(
    (await load('../../x,"yes: ${1+1} #",,"Type ${process.exit()} “a”\n---\n- back",null\n')).cases[0].change,
  ).toBe('unchanged');
});

it('updates by id, wherever the test is, and loses no automation, comment or tag', async () => {
  const { folder, load } = project();
  const [{ file: first }] = (await load('1,Buy,old,"1. Open\n2. Add\n3. Pay\n4. Leave\n5. Rest",3. Paid\n'))
    .cases;
  const file = path.join(folder, 'cart', 'mine.yaml');
  mkdirSync(path.dirname(file));
  renameSync(first, file);
  const automated = readFileSync(file, 'utf8')
    .replace('  - old\n', '  - old\n  - mine # own\n')
    .replace('---\n', 'env:\n  A: b\n---\n- clearKeychain\n')
    .replace('action: Open\n', 'action: Open\n    commands:\n      - back # why\n- hideKeyboard\n')
    .replace('expected: Paid\n', 'expected: Paid\n    commands:\n      - assertVisible: Paid\n')
    .replace('action: Add\n', 'action: Add\n    commands:\n      - tapOn: Add\n')
    .replace('action: Leave\n', 'action: Leave\n    commands:\n      - tapOn: Exit\n');
  writeFileSync(file, automated);
  expect(
    (await load('1,Buy,old,"1. Open\n2. Add\n3. Pay\n4. Leave\n5. Rest",3. Paid\n')).cases[0],
  ).toMatchObject({ file, change: 'unchanged' });

  const again = await load('1,Buy: now,new,"1. Add\n2. Open\n3. Sign in\n4. Pay",4. Order placed\n');
  expect(again).toMatchObject({
    cases: [{ file, change: 'updated' }],
    warnings: [expect.stringContaining('1 changed step')],
  });
  expect(readdirSync(folder)).toEqual(['cart']);
  expect(await stepsOf(file)).toEqual([
    'clearKeychain',
    'Add | tapOn',
    'Open | back',
    'hideKeyboard',
    'Sign in',
    'Pay | Order placed | outdated | assertVisible',
  ]);
  expect(await new FlowReader().read(file)).toMatchObject({
    name: 'Buy: now',
    tags: ['mine', 'new'],
    env: { A: 'b' },
  });
  expect(readFileSync(file, 'utf8')).toMatch(/back # why[^]*# +- tapOn: Exit\n$/);
});

it('refuses the cases of another file that has the same ids', async () => {
  const { load } = project();
  const { cases } = await load('1,Buy,,Pay,\n2,Sell,,Offer,\n');
  await expect(load('1,Call,,Dial,\n2,Write,,Type,\n')).rejects.toThrow('other cases with the same ids');
  await expect(load('1,Buy,,Pay,\n2,Call,,Dial,\n3,Sell,,Offer,\n')).rejects.toThrow('numbered again');
  expect(await stepsOf(cases[0].file)).toEqual(['Pay']);
});
