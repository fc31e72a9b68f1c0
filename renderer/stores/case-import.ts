import { create } from 'zustand';
import { formatChanges, MAX_TABLE_BYTES, type ReadOptions } from '#shared/cases/case';
import type { Result } from '#shared/contract';
import { newError } from '#shared/errors';
import { count } from '#shared/text';
import { call } from '../api/client';
import { withUpload } from '../api/upload';
import { pickFiles } from '../ui/pick-files';
import { show, showMessage } from './app-store';
import { currentFolder, loadFolder, openTest } from './tests-store';

export const CASE_FILE = /\.(csv|tsv|xls[xm]?|feature)$/i;

/** The files that wait to be imported. The dialog shows the first. */
export const useCaseImport = create<{ files: File[] }>(() => ({ files: [] }));

export const queueCaseFiles = (added: File[]): void =>
  useCaseImport.setState(({ files }) => ({ files: [...files, ...added] }));
export const dropCaseFile = (file: File): void =>
  useCaseImport.setState(({ files }) => ({ files: files.filter((each) => each !== file) }));
export const chooseCasesToImport = (): void =>
  pickFiles({ accept: '.csv,.tsv,.xlsx,.feature', multiple: true }, queueCaseFiles);

export async function previewCases(file: File, options: ReadOptions): Promise<Result<'cases.preview'>> {
  if (file.size > MAX_TABLE_BYTES) throw newError.USAGE(`${file.name} is larger than 20 MB.`, 'Split it.');
  return withUpload(file, (path) => call('cases.preview', { path, options }));
}

export async function importCases(file: File, options: ReadOptions, app: string | undefined): Promise<void> {
  const folder = await currentFolder();
  const imported = await withUpload(file, (path) => call('cases.import', { path, folder, options, app }));
  const [first] = imported.cases;
  await loadFolder();
  if (first) await openTest(first.file);
  show('tests');
  const { cases, warnings } = imported;
  const more = warnings.length > 5 ? [`There are ${count(warnings.length - 5, 'more note')}.`] : [];
  showMessage(
    [`${count(cases.length, 'case')}: ${formatChanges(imported)}.`, ...warnings.slice(0, 5), ...more].join(
      ' ',
    ),
  );
}
