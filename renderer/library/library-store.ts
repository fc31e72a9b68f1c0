import { create } from 'zustand';
import { type Problem, TapwardenError } from '../../shared/errors';
import { foldRun, type Run } from '../../shared/runs/fold';
import type { RunSummary } from '../../shared/runs/summary';
import { call } from '../api/client';
import { report, show } from '../app/app-store';

export interface Opened {
  id: string;
  run?: Run;
  damagedLines?: number;
  problem?: Problem;
}

interface LibraryState {
  /** Missing until the first listing. */
  runs?: RunSummary[];
  opened?: Opened;
}

export const useLibrary = create<LibraryState>(() => ({}));

export async function loadRuns(): Promise<void> {
  try {
    const runs = await call('runs.list', null);
    useLibrary.setState({ runs });
    const id = useLibrary.getState().opened?.id;
    if (id !== undefined) await openRun(id);
  } catch (error) {
    report(error);
  }
}

export async function openRun(id: string): Promise<void> {
  if (useLibrary.getState().opened?.id !== id) useLibrary.setState({ opened: { id } });
  const opened = await call('runs.read', { run: id }).then(
    (log): Opened => ({ id, run: foldRun(log), damagedLines: log.damagedLines }),
    (error: unknown): Opened => ({ id, problem: TapwardenError.from(error).problem }),
  );
  if (useLibrary.getState().opened?.id === id) useLibrary.setState({ opened });
}

export const closeRun = (): void => useLibrary.setState({ opened: undefined });

export function reviewRun(id: string): void {
  void openRun(id);
  show('runs');
}
