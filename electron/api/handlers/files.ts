import path from 'node:path';
import type { Handlers } from '#shared/contract';
import { exportName } from '#shared/methods/exports';
import { MAX_DUMP_BYTES, screenOfDump } from '../../devices/android/hierarchy/dump-parser';
import { readDump } from '../../devices/android/hierarchy/parse-tree';
import { importRun } from '../../runs/archive/unpack';
import { exportRun, markdownOfRun } from '../../services/exports';
import { readInput } from '../../system/input-file';
import type { ApiContext, AreaHandlers } from '../context';

export const fileHandlers = ({
  services,
  uploads,
  dialogs,
  signal,
}: ApiContext): AreaHandlers<'dialogs' | 'uploads' | 'downloads' | 'dumps'> &
  Handlers<`runs.${'export' | 'import' | 'markdown'}`> => ({
  'dialogs.chooseFolder': async () => (await dialogs?.chooseFolder()) ?? null,
  'uploads.append': (piece) => uploads.append(piece),
  'uploads.discard': ({ upload }) => uploads.discard(upload),
  'downloads.read': ({ download, at }) => uploads.readDownload(download, at),
  'dumps.read': async ({ path: file }) =>
    screenOfDump(await readDump(await readInput(path.resolve(file), MAX_DUMP_BYTES))),
  'runs.export': async ({ run, format, download }) => {
    const file = await (dialogs
      ? dialogs.chooseFile(exportName(run, format))
      : uploads.downloadFile(download));
    if (file === undefined) return null;
    const warnings = await exportRun(services, run, { format, file, replace: true }, signal);
    return { path: dialogs && file, warnings };
  },
  'runs.markdown': ({ run }) => markdownOfRun(services, run),
  'runs.import': ({ path: file }) => importRun(services, path.resolve(file), signal),
});
