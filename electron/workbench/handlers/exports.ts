import { resolve } from 'node:path';
import type { Handlers } from '../../../shared/contract';
import { type exportMethods, exportName } from '../../../shared/methods/exports';
import { importRun } from '../../runs/archive/unpack';
import type { Core } from '../core';
import type { Dialogs } from '../dialogs';
import { exportRun, markdownOfRun } from '../exports';
import { flowOfRun } from '../saved-flows';
import type { Uploads } from '../uploads';

export const exportHandlers = (
  core: Core,
  { uploads, dialogs, signal }: { uploads: Uploads; dialogs?: Dialogs; signal: AbortSignal },
): Handlers<keyof typeof exportMethods> => ({
  'flows.fromRun': ({ run, ...options }) => flowOfRun(core, run, options),
  'runs.export': async ({ run, format, download }) => {
    const file = await (dialogs
      ? dialogs.chooseFile(exportName(run, format))
      : uploads.downloadFile(download));
    if (file === undefined) return null;
    const warnings = await exportRun(core, run, { format, file, replace: true }, signal);
    return { path: dialogs && file, warnings };
  },
  'runs.markdown': ({ run }) => markdownOfRun(core, run),
  'downloads.read': ({ download, at }) => uploads.readDownload(download, at),
  'runs.import': ({ path }) => importRun(core, resolve(path), signal),
});
