import { create } from 'zustand';
import type { Params, Result } from '#shared/contract';
import { type ErrorInfo, errorInfoOf, newError } from '#shared/errors';
import type { SuiteState } from '#shared/flows/results';
import type { Ask } from '#shared/runs/events';
import { call } from '../api/client';
import { dismissAlert, report } from '../ui/alert';
import { show } from './app-store';
import { askToNotify } from './attention';

export interface Buffer {
  text: string;
  /** The file's text when it was read or last saved. */
  saved: string;
}

export interface RunOptions {
  repeat: number;
  ask: Ask;
  /** KEY=VALUE, a line each. */
  variables: string;
  hosts: string;
  waitSeconds?: number;
}

interface TestsState {
  listing?: Result<'flows.list'>;
  file?: string;
  problem?: ErrorInfo;
  /** Edits stay while another file or view is shown. */
  buffers: Partial<Record<string, Buffer>>;
  suite?: SuiteState;
  options: RunOptions;
  /** The run that is being saved as a test. */
  saving?: string;
}

const LAST_FOLDER = 'flows';

export const useTests = create<TestsState>(() => ({
  buffers: {},
  options: { repeat: 1, ask: 'risky', variables: '', hosts: '' },
}));

export const isEdited = (buffer: Buffer | undefined): boolean => buffer?.text !== buffer?.saved;
export const setOptions = (change: Partial<RunOptions>): void =>
  useTests.setState(({ options }) => ({ options: { ...options, ...change } }));
export const receiveSuite = (suite: SuiteState | null): void =>
  useTests.setState({ suite: suite ?? undefined });
export const saveAsTest = (run: string | undefined): void => useTests.setState({ saving: run });

function keep(file: string, change: Partial<Buffer>): void {
  useTests.setState(({ buffers }) => ({
    buffers: { ...buffers, [file]: { text: '', saved: '', ...buffers[file], ...change } },
  }));
}

export const edit = (file: string, text: string): void => keep(file, { text });

export async function loadFolder(folder = localStorage.getItem(LAST_FOLDER) ?? undefined): Promise<void> {
  try {
    const listing = await call('flows.list', { folder });
    localStorage.setItem(LAST_FOLDER, listing.folder);
    const { file } =
      listing.flows.find((flow) => flow.file === useTests.getState().file) ?? listing.flows[0] ?? {};
    useTests.setState({ listing, file, problem: undefined });
    if (file !== undefined) await openFlow(file);
  } catch (error) {
    // A folder that is open stays open.
    if (useTests.getState().listing?.flows.length) return report(error);
    useTests.setState({
      listing: { folder: folder ?? '', flows: [] },
      problem: errorInfoOf(error),
    });
  }
}

/** For finding a flow from elsewhere. What is wrong with the folder is said in the Tests view. */
export const listFlows = (): Promise<void> =>
  call('flows.list', { folder: localStorage.getItem(LAST_FOLDER) ?? undefined }).then(
    (listing) => useTests.setState({ listing }),
    () => undefined,
  );

export async function openFlow(file: string, { discard = false } = {}): Promise<void> {
  useTests.setState({ file, problem: undefined });
  try {
    const text = await call('flows.read', { file });
    if (discard || !isEdited(useTests.getState().buffers[file])) keep(file, { text, saved: text });
  } catch (error) {
    if (useTests.getState().file === file) useTests.setState({ problem: errorInfoOf(error) });
  }
}

export async function saveAll(): Promise<void> {
  for (const [file, buffer] of Object.entries(useTests.getState().buffers)) {
    if (!buffer || !isEdited(buffer)) continue;
    await call('flows.save', { file, text: buffer.text, over: buffer.saved });
    keep(file, { saved: buffer.text });
  }
  await loadFolder();
}

export async function createFlow(name: string, text: string): Promise<string> {
  const { folder } =
    useTests.getState().listing ??
    (await call('flows.list', { folder: localStorage.getItem(LAST_FOLDER) ?? undefined }));
  const file = await call('flows.create', { folder, name, text });
  useTests.setState({ file });
  await loadFolder(folder);
  show('tests');
  return file;
}

function variablesIn(text: string): Record<string, string> {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const stray = lines.find((line) => !line.includes('='));
  if (stray !== undefined) throw newError.USAGE(`The variable "${stray}" has no value.`, 'Write KEY=VALUE.');
  return Object.fromEntries(
    lines.map((line) => [line.slice(0, line.indexOf('=')).trim(), line.slice(line.indexOf('=') + 1)]),
  );
}

/** What the Tests view gives every flow. A run does not keep it, because variables may be private. */
export function flowOptions(): Pick<Params<'flows.run'>, 'variables' | 'allowedHosts' | 'timeoutMs'> {
  const { variables, hosts, waitSeconds } = useTests.getState().options;
  return {
    variables: variablesIn(variables),
    allowedHosts: hosts.split(/[\s,]+/).filter(Boolean),
    timeoutMs: waitSeconds === undefined ? undefined : Math.round(waitSeconds * 1000),
  };
}

/** Runs what is on the disk, so edits are saved first. */
export async function runTests(device: string, path: string, line?: number): Promise<void> {
  const { repeat, ask } = useTests.getState().options;
  dismissAlert();
  askToNotify();
  await saveAll();
  await call('flows.run', {
    path,
    line,
    device,
    ask,
    repeat: line === undefined ? repeat : 1,
    ...flowOptions(),
  });
}

export async function acceptRepair(run: string): Promise<void> {
  await saveAll();
  await call('flows.repair', { run });
  await loadFolder();
}
