import { createHash } from 'node:crypto';
import { lstat, mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { openPromise, type ZipFile } from 'yauzl';
import { issuesOf, messageOf, newError, TapwardenError } from '#shared/errors';
import type { Imported } from '#shared/methods/exports';
import { nestsDeeperThan } from '#shared/nesting';
import { annotationsSchema } from '#shared/runs/annotations';
import type { RunEvent } from '#shared/runs/events';
import { foldRun, type Run } from '#shared/runs/fold';
import { DAY_MS } from '#shared/runs/retention';
import { count } from '#shared/text';
import { rename } from '../../system/atomic-write';
import { windowsMisreads } from '../../system/file-names';
import { unlessMissing } from '../../system/files';
import type { Library } from '../library/library';
import { ANNOTATIONS } from '../store/annotations';
import { LOG, parseLog } from '../store/log-parser';
import type { RunStore } from '../store/run-store';
import { filesNamedBy, logText, MAX_EVENT_DEPTH, MAX_LOG_LINES } from './contents';
import { mergeInto } from './merge';
import { extract, filesOf, textOf } from './zip-reader';

const STAGING = 'importing-';

interface ImportServices {
  runs: RunStore;
  library: Library;
  home: string;
}

interface Unpacked {
  text: string;
  events: RunEvent[];
  run: Run;
  warnings: string[];
}

/** Writes only under names that the log's schema allows, and never under one that the zip gives. */
async function unpack(zip: ZipFile, name: string, folder: string, signal: AbortSignal): Promise<Unpacked> {
  const files = await filesOf(zip);
  const takeText = async (file: string): Promise<string | undefined> => {
    const entry = files.get(file);
    files.delete(file);
    return entry && textOf(zip, entry);
  };

  const text = (await takeText(LOG)) ?? '';
  if (text.split('\n', MAX_LOG_LINES + 2).length > MAX_LOG_LINES + 1)
    throw new Error(`its log has more than ${MAX_LOG_LINES} lines`);
  const { events } = parseLog(text, name);
  if (events.some((event) => nestsDeeperThan(MAX_EVENT_DEPTH, event)))
    throw new Error(`its log nests more than ${MAX_EVENT_DEPTH} deep`);
  const run = foldRun({ events, abandoned: false });
  if (windowsMisreads(run.start.id)) throw new Error(`${run.start.id} is not a valid name for a run`);

  const annotations = annotationsSchema.safeParse(JSON.parse((await takeText(ANNOTATIONS)) ?? '{}'));
  if (!annotations.success) throw new Error(`its notes cannot be read (${issuesOf(annotations.error)})`);
  const importedAt = new Date().toISOString();
  await writeFile(path.join(folder, ANNOTATIONS), JSON.stringify({ ...annotations.data, importedAt }));

  let missing = 0;
  for (const file of new Set(events.flatMap(filesNamedBy))) {
    const entry = files.get(file);
    files.delete(file);
    if (entry) await extract(zip, entry, path.join(folder, file), signal);
    else missing++;
  }
  const warnings = [
    missing > 0 ? `The zip lacks ${count(missing, 'file')} of this run. The rest opens.` : [],
    files.size > 0 ? `Left out: ${count(files.size, 'file')} that the run does not name.` : [],
  ];
  return { text, events, run, warnings: warnings.flat() };
}

/** A different run of the same name, or a longer copy of one that is here, gets a name of its own. */
async function shelve(
  services: ImportServices,
  staged: string,
  { text, events, run, warnings }: Unpacked,
): Promise<Imported> {
  const [{ runs }, { start }] = [services, run];
  const otherId = `${start.id.slice(0, 90)}-${createHash('sha256').update(text).digest('hex').slice(0, 8)}`;
  for (const id of [start.id, otherId]) {
    const folder = runs.folderOf(id);
    if (await unlessMissing(lstat(folder))) {
      const here = await runs.read(id).then(foldRun, () => undefined);
      if (here?.start.at === start.at && here.lastAt >= run.lastAt) return mergeInto(services, id, staged);
      continue;
    }
    await writeFile(
      path.join(staged, LOG),
      id === start.id ? text : logText([{ ...start, id }, ...events.slice(1)]),
    );
    await mkdir(path.dirname(folder), { recursive: true, mode: 0o700 });
    await rename(staged, folder);
    return { id, isNew: true, warnings };
  }
  throw newError.FILE_CHANGED(`Another run is named ${otherId}.`, 'Delete it, then import again.');
}

function refusal(error: unknown, name: string): unknown {
  const isOfThisComputer = error instanceof Error && 'syscall' in error;
  const code = error instanceof TapwardenError ? error.code : undefined;
  if (isOfThisComputer || code === 'RUN_TOO_NEW') return error;
  const why = code === 'RUN_DAMAGED' ? 'its log does not begin with the start of a run' : messageOf(error);
  return newError.INVALID_ARCHIVE(
    `${name} cannot be imported: ${why.replace(/^End of central directory.*/, 'it is not a zip, or only part of one')}.`,
    'Nothing was changed. Ask for the run to be exported as a zip again.',
  );
}

export async function importRun(
  services: ImportServices,
  file: string,
  signal: AbortSignal,
): Promise<Imported> {
  const { home } = services;
  const name = path.basename(file);
  if (!(await unlessMissing(stat(file)))?.isFile())
    throw newError.USAGE(`There is no file ${file}.`, 'Check the path.');
  const refuse = (error: unknown): never => {
    signal.throwIfAborted();
    throw refusal(error, name);
  };
  await mkdir(home, { recursive: true, mode: 0o700 });
  await removeAbandoned(home);
  const staged = await mkdtemp(path.join(home, STAGING));
  try {
    const zip = await openPromise(file, { autoClose: false }).catch(refuse);
    const unpacked = await unpack(zip, name, staged, signal)
      .catch(refuse)
      .finally(() => zip.close());
    return await shelve(services, staged, unpacked);
  } finally {
    await rm(staged, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** What imports that were killed have left. A recent one may be another process's. */
async function removeAbandoned(home: string): Promise<void> {
  for (const name of (await readdir(home)).filter((each) => each.startsWith(STAGING))) {
    const folder = path.join(home, name);
    const status = await unlessMissing(stat(folder));
    if (status && Date.now() - status.mtimeMs > DAY_MS) await rm(folder, { recursive: true, force: true });
  }
}
