import pLimit from 'p-limit';
import { create } from 'zustand';
import { type ExportFormat, exportName } from '#shared/methods/exports';
import { call } from '../api/client';
import { saveDownload } from '../api/download';
import { withUpload } from '../api/upload';
import { dismissAlert, report } from '../ui/alert';
import { copyText, putDiagnosticsOnClipboard } from '../ui/clipboard';
import { loadRuns, reviewRun } from './library-store';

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

export const exportRun = (run: string, format: ExportFormat): Promise<void> =>
  transfer('Exporting…', async () => {
    const download = crypto.randomUUID();
    try {
      const saved = await call('runs.export', { run, format, download });
      if (!saved) return undefined;
      const { path, warnings } = saved;
      if (path !== undefined) return { text: 'Saved', file: path, warnings };
      const file = exportName(run, format);
      await saveDownload(download, file);
      return { text: 'Sent to your browser’s downloads', file, warnings };
    } finally {
      await call('uploads.discard', { upload: download });
    }
  });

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

const importRun = (zip: File): Promise<void> =>
  transfer(`Importing ${zip.name}…`, async () => {
    const { id, isNew, warnings } = await withUpload(zip, (path) => call('runs.import', { path }));
    reviewRun(id);
    await loadRuns();
    return { text: isNew ? 'Imported' : 'This run is already in the library', file: zip.name, warnings };
  });

export async function importRuns(zips: File[]): Promise<void> {
  await Promise.all(zips.map(importRun));
}

export function chooseRunsToImport(): void {
  const picker = Object.assign(document.createElement('input'), {
    type: 'file',
    accept: '.zip',
    multiple: true,
  });
  picker.addEventListener('change', () => void importRuns([...(picker.files ?? [])]));
  picker.click();
}
