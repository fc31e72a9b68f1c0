import { create } from 'zustand';
import { type ErrorInfo, errorInfoOf, TapwardenError } from '#shared/errors';
import type { AnnotationChange } from '#shared/runs/annotations';
import type { RunFilter } from '#shared/runs/filter';
import { foldRun, type Run } from '#shared/runs/fold';
import type { Moved, TrashedRun } from '#shared/runs/retention';
import type { ListedRun } from '#shared/runs/summary';
import { count } from '#shared/text';
import { call } from '../api/client';
import { report } from '../ui/alert';
import { show } from './app-store';

export type ColumnName = 'Run' | 'Outcome' | 'Reason' | 'App' | 'Device' | 'Duration' | 'Date';

export interface SortOrder {
  by: ColumnName;
  descending: boolean;
}

export interface Opened {
  id: string;
  run?: Run;
  cutOff?: boolean;
  damagedLines?: number;
  problem?: ErrorInfo;
}

interface LibraryState {
  /** Missing until the first listing. */
  runs?: ListedRun[];
  /** Why the last listing failed. */
  problem?: ErrorInfo;
  trash?: TrashedRun[];
  trashProblem?: ErrorInfo;
  opened?: Opened;
  /** The entry of the opened run that the person has chosen. */
  position?: number;
  filter: RunFilter;
  order: SortOrder;
  /** The row that the keys act on. */
  cursor?: string;
  selectedIds: ReadonlySet<string>;
  /** Said while runs go to or from the trash, which takes seconds for thousands. */
  moving?: string;
  /** The last deletion, while it is offered for undoing. */
  deleted?: { ids: string[]; byRetention: boolean };
}

export const useLibrary = create<LibraryState>(() => ({
  filter: {},
  order: { by: 'Date', descending: true },
  selectedIds: new Set(),
}));

export const setFilter = (change: RunFilter): void =>
  useLibrary.setState(({ filter }) => ({ filter: { ...filter, ...change } }));
export function showRunsOf(filter: RunFilter): void {
  useLibrary.setState({ filter, opened: undefined });
  show('runs');
}
export const clearFilter = (): void => useLibrary.setState({ filter: {} });

export async function loadRuns(): Promise<void> {
  const { opened } = useLibrary.getState();
  if (opened && (!opened.run?.ending || opened.cutOff)) void openRun(opened.id);
  await call('runs.list', null).then(
    (runs) => useLibrary.setState({ runs, problem: undefined }),
    (error: unknown) => useLibrary.setState({ problem: errorInfoOf(error) }),
  );
}

export const loadTrash = (): Promise<void> =>
  call('trash.list', null).then(
    (trash) => useLibrary.setState({ trash, trashProblem: undefined }),
    (error: unknown) => useLibrary.setState({ trashProblem: errorInfoOf(error) }),
  );

export async function openRun(id: string): Promise<void> {
  if (useLibrary.getState().opened?.id !== id)
    useLibrary.setState({ opened: { id }, cursor: id, position: undefined });
  const opened = await call('runs.read', { run: id }).then(
    (log): Opened => ({ id, run: foldRun(log), cutOff: log.abandoned, damagedLines: log.damagedLines }),
    (error: unknown): Opened => ({ id, problem: errorInfoOf(error) }),
  );
  if (useLibrary.getState().opened?.id === id) useLibrary.setState({ opened });
}

export const closeRun = (): void => useLibrary.setState({ opened: undefined });

export function reviewRun(id: string): void {
  void openRun(id);
  useLibrary.setState({ position: undefined });
  show('runs');
}

export async function annotateRun(id: string, change: AnnotationChange): Promise<void> {
  const { title, tags } = await call('runs.annotate', { run: id, change });
  useLibrary.setState(({ runs }) => ({
    runs: runs?.map((run) => (run.id === id ? { ...run, title, tags } : run)),
  }));
}

async function afterMoving({ refused }: Moved): Promise<void> {
  const [first] = refused;
  if (first) {
    const others = refused.length > 1 ? ` ${refused.length - 1} more could not be moved either.` : '';
    report(TapwardenError.fromProblem({ ...first.problem, message: first.problem.message + others }));
  }
  await Promise.all([loadRuns(), loadTrash()]);
}

function offerUndo(ids: string[], byRetention: boolean): void {
  if (ids.length === 0) return;
  const gone = new Set(ids);
  useLibrary.setState(({ runs, opened, selectedIds }) => ({
    runs: runs?.filter(({ id }) => !gone.has(id)),
    opened: opened && gone.has(opened.id) ? undefined : opened,
    selectedIds: new Set([...selectedIds].filter((id) => !gone.has(id))),
    deleted: { ids, byRetention },
  }));
}

export async function deleteRuns(runs: string[]): Promise<void> {
  const result = await resultMessage(`Deleting ${count(runs.length, 'run')}…`, call('runs.delete', { runs }));
  offerUndo(result.moved, false);
  await afterMoving(result);
}

export async function restoreRuns(runs: string[], deletedAt?: string): Promise<void> {
  dismissUndo();
  await resultMessage(
    `Restoring ${count(runs.length, 'run')}…`,
    call('runs.restore', { runs, deletedAt }).then(afterMoving),
  );
}

function resultMessage<Result>(moving: string, work: Promise<Result>): Promise<Result> {
  useLibrary.setState({ moving });
  return work.finally(() => useLibrary.setState({ moving: undefined }));
}

export const dismissUndo = (): void => useLibrary.setState({ deleted: undefined });

export async function emptyTrash(): Promise<void> {
  dismissUndo();
  await call('trash.empty', null).finally(loadTrash);
}

export async function applyRetention(): Promise<void> {
  const result = await call('runs.applyRetention', null);
  offerUndo(result.moved, true);
  if (result.moved.length + result.refused.length > 0) await afterMoving(result);
}
