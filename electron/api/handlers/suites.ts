import path from 'node:path';
import { newError } from '#shared/errors';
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
    'cases.import': ({ path: file, folder, options, app }) =>
      caseWorker.call('importCases', path.resolve(file), path.resolve(folder), { ...options, app }),
    'suites.list': () => suites.list(),
    'suites.read': ({ suite }) => suites.read(suite),
    'suites.export': ({ suite, format, download }) =>
      saveExport(context, suiteExportName(suite, format), download, (file) =>
        exportSuite(services, suite, { format, file, replace: true }, signal),
      ),
    'suites.history': ({ app, test }) => suites.history(app, test),
    'suites.overview': ({ app }) => suites.overview(app),
    'releases.list': () => suites.builds(),
    'releases.read': (choice) => readRelease(services, choice),
    'releases.sign': async (signed) => {
      await signRelease(services, signed, signed, signed.revision);
    },
    'releases.export': ({ download, ...choice }) =>
      saveExport(context, releaseExportName(choice.build), download, async (file) => {
        await exportRelease(services, await readRelease(services, choice), { file, replace: true });
        return [];
      }),
    'bugs.tracker': () => readTracker(services),
    'bugs.saveTracker': ({ tracker, token }) => saveTracker(services, tracker, token),
    'bugs.links': async () => (await bugs.read()).links,
    'bugs.open': async ({ url }) => {
      // The link of an imported run comes from somebody else.
      if (!(await bugs.read()).links.some((link) => link.url === url))
        throw newError.USAGE(
          `The bug ${url} was not filed from this computer.`,
          'If you trust that address, open it in your browser.',
        );
      await context.dialogs?.openInBrowser(url);
    },
    'bugs.draft': ({ run }) => draftBug(services, run),
    'bugs.file': (confirmed) => fileBug(services, confirmed, signal),
  };
}
