import type { Params } from '#shared/contract';
import { create } from 'zustand';
import type { OutlineStep } from '#shared/flows/outline';
import { extractSteps } from '#shared/flows/step-edits';
import { flowText } from '#shared/flows/yaml-writer';
import type { FileChange, FolderEntry } from '#shared/methods/flows';
import { call } from '../api/client';
import { show, showMessage } from './app-store';
import { useRecordings } from './recording-store';
import { currentFolder, edit, editableSteps, loadFolder, openTest, readFile, useTests } from './tests-store';

interface Deleted {
  id: string;
  name: string;
  usedBy: string[];
}

/** The deletions that can be undone, the latest last. */
export const useDeletedTests = create<{ deleted: Deleted[] }>(() => ({ deleted: [] }));

async function showFile(file: string | undefined, notes: string[] = []): Promise<void> {
  // A listing that is under way does not have the file yet, and would select another.
  await loadFolder();
  if (file !== undefined) await openTest(file);
  if (notes.length > 0) showMessage(notes.join(' '));
}

export async function createTest(name: string, text: string, folder?: string): Promise<string> {
  const file = await call('tests.create', { folder: folder ?? (await currentFolder()), name, text });
  await showFile(file);
  show('tests');
  return file;
}

export async function saveExploredTest(request: Params<'explorations.saveTest'>): Promise<void> {
  await showFile(await call('explorations.saveTest', request));
  show('tests');
}

export const createFolder = (folder: string, name: string): Promise<void> =>
  call('tests.createFolder', { folder, name }).then(() => loadFolder());

export const openConfig = async (): Promise<void> =>
  showFile(await call('tests.createConfig', { folder: await currentFolder() }));

export async function duplicateTest(file: string, name: string): Promise<void> {
  await showFile((await call('tests.duplicate', { folder: await currentFolder(), file, name })).path);
}

export async function includeInRunAll(file: string): Promise<void> {
  await call('tests.include', { folder: await currentFolder(), file });
  await loadFolder();
}

/** The main process has changed the references in files and drafts, so every buffer is read again. */
async function afterMoving(from: string, { path: to, notes }: FileChange): Promise<void> {
  const moved = (file: string): string =>
    file.startsWith(from) && /^([\\/]|$)/.test(file.slice(from.length)) ? to + file.slice(from.length) : file;
  const { file, cursors } = useTests.getState();
  useRecordings.setState((all) =>
    Object.fromEntries(
      Object.entries(all).map(([device, each]) => [
        device,
        each && { ...each, file: each.file && moved(each.file) },
      ]),
    ),
  );
  const open = file && moved(file);
  const buffer = open && (await readFile(open, { replace: true }).catch(() => undefined));
  useTests.setState({
    file: open,
    buffers: open && buffer ? { [open]: buffer } : {},
    cursors: Object.fromEntries(Object.entries(cursors).map(([each, line]) => [moved(each), line])),
  });
  await showFile(open, notes);
}

export const renameEntry = async (path: string, name: string): Promise<void> =>
  afterMoving(path, await call('tests.rename', { folder: await currentFolder(), path, name }));

export const moveEntry = async (path: string, into: string): Promise<void> =>
  afterMoving(path, await call('tests.move', { folder: await currentFolder(), path, into }));

export async function deleteEntry({ path, name, usedBy }: FolderEntry): Promise<void> {
  const id = await call('tests.delete', { folder: await currentFolder(), path });
  useDeletedTests.setState(({ deleted }) => ({ deleted: [...deleted, { id, name, usedBy }] }));
  await loadFolder();
  const { listing, buffers } = useTests.getState();
  const kept = Object.entries(buffers).filter(([file]) =>
    listing?.entries.some((entry) => entry.path === file),
  );
  useTests.setState({ buffers: Object.fromEntries(kept) });
}

export async function undoDelete({ id }: Deleted): Promise<void> {
  const path = await call('tests.undoDelete', { id });
  useDeletedTests.setState(({ deleted }) => ({ deleted: deleted.filter((each) => each.id !== id) }));
  await showFile(/\.(ya?ml|json)$/i.test(path) ? path : undefined);
}

export const dismissDeleted = (): void => useDeletedTests.setState({ deleted: [] });

/** Moves neighbouring steps into a new sub-flow. The test itself stays unsaved, so that this can be undone. */
export async function extractSubflow(
  file: string,
  first: OutlineStep,
  last: OutlineStep,
  name: string,
): Promise<void> {
  const { text, outline } = await editableSteps(file);
  const { appId, url } = outline.header;
  const own = flowText({ appId, url, name }, []) + extractSteps(text, first, last, '').steps;
  const { reference, notes } = await call('tests.extract', {
    folder: await currentFolder(),
    file,
    name,
    text: own,
  });
  edit(file, extractSteps(text, first, last, reference));
  await showFile(file, notes);
}
