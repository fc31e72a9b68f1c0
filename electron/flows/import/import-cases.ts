import pLimit from 'p-limit';
import { writeFileSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import type { ImportedCases, ReadOptions, TestCase } from '#shared/cases/case';
import { newError, TapwardenError } from '#shared/errors';
import { type Outline, outlineOf } from '#shared/flows/outline';
import { MAX_FLOW_BYTES } from '#shared/flows/reports';
import { isValues } from '#shared/flows/values';
import { count, quoted } from '#shared/text';
import { unlessMissing } from '../../system/files';
import { pathsIn } from '../parse/discovery';
import { fileNamed, readFlowText, writeFlowText } from '../parse/flow-file';
import { isUnrelated, outdatedCount, textOfCase, updatedText } from './case-text';
import { readCases } from './read-cases';

interface ExistingTest {
  file: string;
  text: string;
  outline: Outline;
}

interface FileChange {
  file: string;
  /** Missing for a new file. */
  old?: string;
  text: string;
}

/** The tests of a folder by the id of their case, wherever a person has moved them. */
async function testsById(folder: string): Promise<Map<string, ExistingTest[]>> {
  const tests = new Map<string, ExistingTest[]>();
  const files = (await pathsIn(folder)).filter((file) => /\.ya?ml$/i.test(file)).sort();
  const texts = await pLimit(16).map(files, (file) => readFlowText(file).catch(() => ''));
  for (const [at, file] of files.entries()) {
    const text = texts[at] ?? '';
    if (!/^case:/m.test(text)) continue;
    const outline = outlineOf(text);
    if (!outline)
      throw newError.INVALID_FLOW(
        `${file} is not a valid test, so its case cannot be updated.`,
        'Correct it. Nothing was imported.',
      );
    const { id } = isValues(outline.header.case) ? outline.header.case : { id: undefined };
    if (typeof id === 'string') tests.set(id, [...(tests.get(id) ?? []), { file, text, outline }]);
  }
  return tests;
}

/** Many exports count their cases from 1, so another file, or one with an inserted row, would replace these cases. */
function refuseOtherCases(cases: TestCase[], existing: Map<string, ExistingTest[]>): void {
  const pairs = cases.flatMap(
    (testCase) =>
      existing
        .get(testCase.id)
        ?.slice(0, 1)
        .map((test) => ({ testCase, ...test })) ?? [],
  );
  const unrelated = pairs.filter(({ outline, testCase }) => isUnrelated(outline, testCase));
  const describe = ({ testCase: { id, title }, outline }: (typeof pairs)[number]): string =>
    `${id} is ${quoted(String(outline.header.name))} in the folder, and ${quoted(title)} in the file.`;
  if (unrelated[0] && pairs.length > 1 && unrelated.length === pairs.length)
    throw newError.FILE_CHANGED(
      `The folder has other cases with the same ids. For example, ${describe(unrelated[0])}`,
      'Import the file into another folder, or restore its ids. Nothing was imported.',
    );
  const titles = new Set(cases.map(({ title }) => title));
  const moved = unrelated.find(({ outline }) => titles.has(String(outline.header.name)));
  if (moved)
    throw newError.FILE_CHANGED(
      `The cases have been numbered again, so automation would move to other cases. ${describe(moved)}`,
      'Keep the id of each case, and give a new case a new id. Nothing was imported.',
    );
}

/** Writes a test for each case, or updates the one that has its id. Every text is made before any is written. */
export async function importCases(
  source: string,
  folder: string,
  { app, ...options }: ReadOptions & { app?: string },
): Promise<ImportedCases> {
  const { cases, warnings, problem } = await readCases(source, options);
  if (problem) throw TapwardenError.fromProblem(problem);
  const names = new Set((await unlessMissing(readdir(folder)))?.map((name) => name.toLowerCase()));
  const existing = await testsById(folder);
  refuseOtherCases(cases, existing);

  const newFile = ({ id, title }: TestCase): string => {
    const stem = fileNamed(folder, id.startsWith('auto-') ? title : `${id} ${title}`, '');
    let file = `${stem}.yaml`;
    for (let copy = 2; names.has(path.basename(file)); copy++) file = `${stem}-${copy}.yaml`;
    names.add(path.basename(file));
    return file;
  };
  const planned = cases.map((testCase): { testCase: TestCase; files: FileChange[] } => ({
    testCase,
    files: existing.get(testCase.id)?.map(({ file, text, outline }) => ({
      file,
      old: text,
      text: updatedText(text, outline, testCase, app),
    })) ?? [{ file: newFile(testCase), text: textOfCase(testCase, app) }],
  }));
  const changed = planned.flatMap(({ files }) => files).filter(({ old, text }) => old !== text);
  const large = changed.find(({ text }) => Buffer.byteLength(text) > MAX_FLOW_BYTES);
  if (large)
    throw newError.INVALID_TABLE(
      `The test ${path.basename(large.file)} would be larger than 512 kB.`,
      'Split its case. Nothing was imported.',
    );

  await mkdir(folder, { recursive: true });
  for (const { file, text, old } of changed) {
    if (old === undefined) writeFileSync(file, text, { flag: 'wx' });
    else await writeFlowText(file, text, old);
    const outdated = old === undefined ? 0 : outdatedCount(text);
    if (outdated > 0)
      warnings.push(
        `${path.basename(file)}: the automation of ${count(outdated, 'changed step')} is kept, and waits for a tester to confirm it.`,
      );
  }
  const ids = new Set(cases.map(({ id }) => id));
  const absent = [...existing.keys()].filter((id) => !ids.has(id)).length;
  if (absent > 0) warnings.push(`${count(absent, 'other case')} of the folder stayed unchanged.`);
  return {
    cases: planned.map(({ testCase, files }) => ({
      ...testCase,
      file: files[0]?.file ?? '',
      change:
        files[0]?.old === undefined
          ? 'created'
          : files.some(({ old, text }) => old !== text)
            ? 'updated'
            : 'unchanged',
    })),
    warnings,
  };
}
