import { create } from 'zustand';
import { messageOf, TapwardenError } from '../../shared/errors';
import { type ExportFormat, exportName } from '../../shared/methods/exports';
import { turns } from '../../shared/turns';
import { call } from '../api/client';
import { saveDownload } from '../api/download';
import { withUpload } from '../api/upload';
import { dismissAlert, report } from '../app/app-store';
import { loadRuns, reviewRun } from '../library/library-store';

interface Done {
  text: string;
  /** The file that was saved. */
  file?: string;
  warnings: string[];
}

/** What is being exported or imported, else what came of the last one. */
export const useTransfer = create<{ doing?: string; done?: Done }>(() => ({}));

export const dismissTransfer = (): void => useTransfer.setState({ done: undefined });

const inTurn = turns();

/** They take turns, since they share one notice. */
function transfer(doing: string, work: () => Promise<Done | undefined>): Promise<void> {
  dismissAlert();
  return inTurn(async () => {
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

const copy = (what: string, text: string, next: string): Promise<void> =>
  navigator.clipboard.writeText(text).catch((error: unknown) => {
    throw new TapwardenError(
      'CLIPBOARD_UNAVAILABLE',
      `${what} could not be copied (${messageOf(error)}).`,
      next,
    );
  });

export async function putDiagnosticsOnClipboard(): Promise<void> {
  await copy('The diagnostics', await call('diagnostics.read', null), 'Try again from the command palette.');
}

export const copyDiagnostics = (): Promise<void> =>
  transfer('Copying…', async () => {
    await putDiagnosticsOnClipboard();
    return { text: 'Diagnostics copied. Paste them into your report.', warnings: [] };
  });

export const copyMarkdown = (run: string): Promise<void> =>
  transfer('Copying…', async () => {
    const { text, warnings } = await call('runs.markdown', { run });
    await copy('The Markdown', text, 'Try again, or export it as a file.');
    return { text: 'Copied as Markdown', warnings };
  });

const importRun = (zip: File): Promise<void> =>
  transfer(`Importing ${zip.name}…`, async () => {
    const { id, isNew, warnings } = await withUpload(zip, (path) => call('runs.import', { path }));
    reviewRun(id);
    await loadRuns();
    return { text: isNew ? 'Imported' : 'This run is here already', file: zip.name, warnings };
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
