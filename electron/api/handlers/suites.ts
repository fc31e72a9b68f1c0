import path from 'node:path';
import { releaseExportName, suiteExportName } from '#shared/methods/suites';
import { caseWorker } from '../../flows/import/case-worker';
import { draftBug, fileBug, readTracker, saveTracker } from '../../services/bugs/filing';
import { exportSuite } from '../../services/suites/exports';
import { exportRelease, readRelease, signRelease } from '../../services/suites/releases';
import type { ApiContext, AreaHandlers } from '../context';
import { saveExport } from './files';

export function suiteHandlers(context: ApiContext): AreaHandlers<'cases' | 'suites' | 'releases' | 'bugs'> {
  const { services, signal } = context;
  const { suites, bugs } = services;
  return {
    'cases.preview': ({ path: file, options }) => caseWorker.call('preview', path.resolve(file), options),
    'cases.import': ({ path: file, folder, options, app }) => caseWorker.call('importCases', path.resolve(file), path.resolve(folder), { ...options, app }),
    'suites.list': () => suites.list(),
    'suites.read': ({ suite }) => suites.read(suite),
    'suites.export': ({ suite, format, download }) =>
      saveExport(context, suiteExportName(suite, format), download, (file) => exportSuite(services, suite, { format, file, replace: true }, signal)),
    'suites.history': ({ app }) => suites.history(app),
    'releases.list': () => suites.builds(),
    'releases.read': (choice) => readRelease(services, choice),
    'releases.sign': async (signed) => void (await signRelease(services, signed, signed, signed.revision)),
    'releases.export': ({ download, ...choice }) =>
      saveExport(context, releaseExportName(choice.build), download, async (file) => {
        await exportRelease(services, await readRelease(services, choice), { file, replace: true });
        return [];
      }),
    'bugs.tracker': () => readTracker(services),
    'bugs.saveTracker': ({ tracker, token }) => saveTracker(services, tracker, token),
    'bugs.links': async () => (await bugs.read()).links,
    'bugs.draft': ({ run }) => draftBug(services, run),
    'bugs.file': (confirmed) => fileBug(services, confirmed, signal),
  };
}
