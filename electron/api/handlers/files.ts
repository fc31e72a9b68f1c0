import path from 'node:path';
import type { Handlers, Result } from '#shared/contract';
import { exportName } from '#shared/methods/exports';
import { MAX_DUMP_BYTES } from '../../devices/android/hierarchy/dump-parser';
import { screenOfFile } from '../../devices/saved-screen';
import { importRun } from '../../runs/archive/unpack';
import { exportRun, markdownOfRun } from '../../services/exports';
import { readInput } from '../../system/input-file';
import type { ApiContext, AreaHandlers } from '../context';

/** The desktop asks where to save the file. A browser fetches it as `download`. `write` returns warnings. */
export async function saveExport(
  { dialogs, uploads }: Pick<ApiContext, 'dialogs' | 'uploads'>,
  name: string,
  download: string,
  write: (file: string) => Promise<string[]>,
): Promise<Result<'runs.export'>> {
  const file = await (dialogs ? dialogs.chooseFile(name) : uploads.downloadFile(download));
  return file === undefined ? null : { path: dialogs && file, warnings: await write(file) };
}

export const fileHandlers = ({
  services,
  uploads,
  dialogs,
  signal,
}: ApiContext): AreaHandlers<'dialogs' | 'uploads' | 'downloads' | 'dumps'> &
  Handlers<`runs.${'export' | 'import' | 'markdown'}`> => ({
  'dialogs.chooseFolder': async () => (await dialogs?.chooseFolder()) ?? null,
  'dialogs.chooseFiles': async ({ extensions }) => (await dialogs?.chooseFiles(extensions)) ?? [],
  'uploads.append': (piece) => uploads.append(piece),
  'uploads.discard': ({ upload }) => uploads.discard(upload),
  'downloads.read': ({ download, at }) => uploads.readDownload(download, at),
  'dumps.read': async ({ path: file }) => screenOfFile(await readInput(path.resolve(file), MAX_DUMP_BYTES)),
  'runs.export': ({ run, format, download }) =>
    saveExport({ dialogs, uploads }, exportName(run, format), download, (file) =>
      exportRun(services, run, { format, file, replace: true }, signal),
    ),
  'runs.markdown': ({ run }) => markdownOfRun(services, run),
  'runs.import': ({ path: file }) => importRun(services, path.resolve(file), signal),
});
