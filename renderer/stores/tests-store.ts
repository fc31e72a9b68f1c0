import pLimit from 'p-limit';
import { create } from 'zustand';
import { type ErrorInfo, errorInfoOf, newError } from '#shared/errors';
import { type Outline, outlineOf } from '#shared/flows/outline';
import { MAX_FLOW_BYTES } from '#shared/flows/reports';
import { insertSteps } from '#shared/flows/step-edits';
import type { Draft, Listing } from '#shared/methods/flows';
import { call } from '../api/client';
import { report } from '../ui/alert';

export interface TestBuffer extends Draft {
  /** The file's text when it was read last. Null if it is gone. */
  disk: string | null;
}

interface TestsState {
  listing?: Listing;
  /** Why no folder could be opened. */
  folderProblem?: ErrorInfo;
  file?: string;
  /** Why the file could not be read. */
  fileProblem?: ErrorInfo;
  buffers: Partial<Record<string, TestBuffer>>;
  /** The line of each file's cursor. Without one, it is at the last step. */
  cursors: Partial<Record<string, number>>;
  editor: 'steps' | 'yaml';
}

export const useTests = create<TestsState>(() => ({ buffers: {}, cursors: {}, editor: 'steps' }));

/** A read that overlaps a save would bring the old text back. */
const mutex = pLimit(1);

export const isEdited = (buffer: TestBuffer | undefined): boolean => buffer?.text !== buffer?.saved;
export const cursorOf = (file: string): number => useTests.getState().cursors[file] ?? Infinity;
export const setCursor = (file: string, line: number): void =>
  useTests.setState(({ cursors }) => ({ cursors: { ...cursors, [file]: line } }));

const setBuffer = (file: string, buffer: TestBuffer): void =>
  useTests.setState(({ buffers }) => ({ buffers: { ...buffers, [file]: buffer } }));

/** Every change goes to the main process at once, so that no reload or quit can lose it. */
function change(file: string, changed: Partial<TestBuffer>): Promise<unknown> {
  const old = useTests.getState().buffers[file];
  if (!old) return Promise.resolve();
  const { text, saved, disk } = { ...old, ...changed };
  setBuffer(file, { text, saved, disk });
  return call('tests.keepDraft', { file, draft: { text, saved } });
}

export function edit(file: string, { text, line }: { text: string; line?: number }): void {
  const problem =
    text.length > MAX_FLOW_BYTES
      ? newError.USAGE(
          'The test is larger than 512 kB, so this edit is not kept.',
          'Undo it, and move steps into a sub-flow.',
        )
      : undefined;
  change(file, { text }).catch((error: unknown) => report(problem ?? error));
  if (line !== undefined) setCursor(file, line);
}

/** Reads a file again. Edits in the window stay, unless `replace` is set. */
export const readFile = (file: string, { replace = false } = {}): Promise<TestBuffer> =>
  mutex(async () => {
    const { disk, draft } = await call('tests.read', { file });
    const own = useTests.getState().buffers[file];
    const { text, saved } = (!replace && isEdited(own) ? own : draft) ?? {
      text: disk ?? '',
      saved: disk ?? '',
    };
    setBuffer(file, { text, saved, disk });
    return { text, saved, disk };
  });

export async function openTest(file: string): Promise<void> {
  useTests.setState({ file, fileProblem: undefined });
  await readFile(file).catch((error: unknown) => {
    if (useTests.getState().file === file) useTests.setState({ fileProblem: errorInfoOf(error) });
  });
}

const listings = pLimit(1);

/** Opens a folder, or lists the open one again. It throws if a folder that was given cannot be opened. */
export const loadFolder = (folder?: string): Promise<void> =>
  listings(async () => {
    const listing = await call('tests.list', { folder }).catch((error: unknown) => {
      if (folder !== undefined) throw error;
      useTests.setState({ listing: undefined, folderProblem: errorInfoOf(error) });
    });
    if (!listing) return;
    const files = listing.entries.filter(({ kind }) => kind !== 'folder');
    const { path } =
      files.find((entry) => entry.path === useTests.getState().file) ??
      files.find(({ excluded }) => !excluded) ??
      files[0] ??
      {};
    useTests.setState({ listing, file: path, folderProblem: undefined });
    if (path !== undefined) await openTest(path);
  });

const OLD_FOLDER_KEY = 'flows';

/** Earlier releases remembered the folder in the page. */
export async function loadRememberedFolder(): Promise<void> {
  const old = localStorage.getItem(OLD_FOLDER_KEY);
  localStorage.removeItem(OLD_FOLDER_KEY);
  await (old === null ? loadFolder() : loadFolder(old).catch(() => loadFolder()));
}

export async function currentFolder(): Promise<string> {
  if (!useTests.getState().listing) await loadRememberedFolder();
  const { listing, folderProblem } = useTests.getState();
  if (listing) return listing.folder;
  throw newError.USAGE(
    folderProblem?.message ?? 'No folder of tests is open.',
    'Open a folder in the Tests view.',
  );
}

/** Saves one file. With `overwrite`, it replaces what another program has written there. */
export async function saveTest(file: string, { overwrite = false } = {}): Promise<void> {
  const save = async (): Promise<void> => {
    const buffer = useTests.getState().buffers[file];
    if (!buffer || !isEdited(buffer)) return;
    const { text, saved, disk } = buffer;
    await call('tests.save', { file, text, over: overwrite ? disk : saved });
    await change(file, { saved: text, disk: text });
  };
  // After a failure too, because the listing and the file show a conflict.
  await mutex(save).finally(() => loadFolder());
}

export async function discardEdits(file: string): Promise<void> {
  const text = useTests.getState().buffers[file]?.disk ?? '';
  await change(file, { text, saved: text });
  await loadFolder();
}

/** The steps of a file as it is being edited. Throws if they cannot be told apart. */
export async function editableSteps(file: string): Promise<{ text: string; outline: Outline }> {
  const { text } = useTests.getState().buffers[file] ?? (await readFile(file));
  const outline = outlineOf(text);
  if (outline) return { text, outline };
  throw newError.INVALID_FLOW(
    'Steps cannot be added, because the test is not a valid list of steps.',
    'Correct its YAML, then try again.',
  );
}

export async function insertAtCursor(file: string, steps: string): Promise<void> {
  const { text, outline } = await editableSteps(file);
  if (steps !== '') edit(file, insertSteps(text, outline, cursorOf(file), steps));
}
