import pLimit from 'p-limit';
import { create } from 'zustand';
import type { Result } from '#shared/contract';
import { errorInfoOf, explain } from '#shared/errors';
import { type ExportFormat, exportName, formatImported, type Imported } from '#shared/methods/exports';
import { explorationExportName } from '#shared/explore/exploration';
import { releaseExportName, suiteExportName, type SuiteFormat } from '#shared/methods/suites';
import { count } from '#shared/text';
import { call } from '../api/client';
import { saveDownload } from '../api/download';
import { withUpload } from '../api/upload';
import { dismissAlert, report } from '../ui/alert';
import { copyText, putDiagnosticsOnClipboard } from '../ui/clipboard';
import { pickFiles } from '../ui/pick-files';
import { closeRun, loadRuns, reviewRun } from './library-store';

interface Done {
  text: string;
  /** The file that was saved. */
  file?: string;
  warnings: string[];
}

/** What is being exported or imported, else what came of the last one. */
export const useTransfer = create<{ doing?: string; done?: Done }>(() => ({}));

export const dismissTransfer = (): void => useTransfer.setState({ done: undefined });

const mutex = pLimit(1);

/** One at a time, because they share one notice. */
function transfer(doing: string, work: () => Promise<Done | undefined>): Promise<void> {
  dismissAlert();
  return mutex(async () => {
    useTransfer.setState({ doing, done: undefined });
    await work().then((done) => useTransfer.setState({ done }), report);
    useTransfer.setState({ doing: undefined });
  });
}

const exportAs = (file: string, write: (download: string) => Promise<Result<'runs.export'>>): Promise<void> =>
  transfer('Exporting…', async () => {
    const download = crypto.randomUUID();
    try {
      const saved = await write(download);
      if (!saved) return undefined;
      const { path, warnings } = saved;
      if (path !== undefined) return { text: 'Saved', file: path, warnings };
      await saveDownload(download, file);
      return { text: 'Sent to your browser’s downloads', file, warnings };
    } finally {
      await call('uploads.discard', { upload: download });
    }
  });

export const exportRun = (run: string, format: ExportFormat): Promise<void> =>
  exportAs(exportName(run, format), (download) => call('runs.export', { run, format, download }));

export const exportSuite = (suite: string, format: SuiteFormat): Promise<void> =>
  exportAs(suiteExportName(suite, format), (download) => call('suites.export', { suite, format, download }));

export const exportExploration = (exploration: string): Promise<void> =>
  exportAs(explorationExportName(exploration), (download) =>
    call('explorations.export', { exploration, download }),
  );

export const exportRelease = (build: string, against?: string): Promise<void> =>
  exportAs(releaseExportName(build), (download) => call('releases.export', { build, against, download }));

export const copyDiagnostics = (): Promise<void> =>
  transfer('Copying…', async () => {
    await putDiagnosticsOnClipboard();
    return { text: 'Diagnostics copied. Paste them into your report.', warnings: [] };
  });

export const copyMarkdown = (run: string): Promise<void> =>
  transfer('Copying…', async () => {
    const { text, warnings } = await call('runs.markdown', { run });
    await copyText('The Markdown', text, 'Try again, or export it as a file.');
    return { text: 'Copied as Markdown', warnings };
  });

/** One notice for all of them, in which each zip has its own line. */
export const importRuns = (zips: File[]): Promise<void> =>
  transfer(
    `Importing ${zips.length === 1 ? (zips[0]?.name ?? '') : count(zips.length, 'zip')}…`,
    async () => {
      const outcomes: { name: string; imported?: Imported; error?: unknown }[] = [];
      for (const zip of zips) {
        const importing = withUpload(zip, (path) => call('runs.import', { path }));
        outcomes.push({
          name: zip.name,
          ...(await importing.then(
            (imported) => ({ imported }),
            (error: unknown) => ({ error }),
          )),
        });
      }
      const done = outcomes.flatMap(({ imported }) => imported ?? []);
      const [first, ...others] = outcomes;
      const last = done.at(-1);
      if (last) {
        // An opened run shows the notes and screenshots that it had before.
        closeRun();
        await loadRuns();
        reviewRun(last.id);
      }
      if (others.length === 0) {
        if (!first?.imported) throw first?.error;
        return { text: formatImported(first.imported), file: first.name, warnings: first.imported.warnings };
      }
      const lines = outcomes.flatMap(({ name, imported, error }) =>
        imported
          ? [...(imported.isNew ? [] : [`${formatImported(imported)}.`]), ...imported.warnings].map(
              (line) => `${name}: ${line}`,
            )
          : [`${name}: ${explain(errorInfoOf(error)).replace(`${name} cannot`, 'It cannot')}`],
      );
      return { text: `Imported ${done.length} of ${count(zips.length, 'zip')}`, warnings: lines };
    },
  );

export const chooseRunsToImport = (): void =>
  pickFiles({ accept: '.zip', multiple: true }, (zips) => void importRuns(zips));
