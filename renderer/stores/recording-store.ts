import pLimit from 'p-limit';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { LiveFrame, Params } from '#shared/contract';
import { stepAt } from '#shared/flows/outline';
import type { Recording } from '#shared/flows/reports';
import type { EventOf } from '#shared/runs/events';
import { call } from '../api/client';
import { report } from '../ui/alert';
import { showMessage } from './app-store';
import { inputSent } from './manual-input';
import { cursorOf, editableSteps, insertAtCursor } from './tests-store';

/** Runs that followed one another on a device. `earlier` is the manual run before them. */
export type RecordedRuns = Pick<Params<'flows.fromRuns'>, 'runs' | 'earlier'>;

/** Every action is saved in a run anyway, so a recording only says which runs make up a test. */
export interface ActiveRecording extends RecordedRuns {
  /** The test that its steps go into. Without one, they become a new test. */
  file?: string;
  /** While it is set, a click on the screen adds an assertion. */
  isPicking?: boolean;
}

/** By device. It is kept in the page's storage, so that it survives a reload and a restart. */
export const useRecordings = create(
  persist<Partial<Record<string, ActiveRecording>>>(() => ({}), { name: 'recordings' }),
);

/** What the Save as test dialog is open for. */
export interface Saving extends RecordedRuns {
  /** Set if the runs are this device's recording. */
  device?: string;
  /** Elements of the last screen that have a check from the start. */
  picked?: number[];
}

export const useSaving = create<{ saving?: Saving }>(() => ({}));

export const saveAsTest = (saving: Saving | undefined): void => useSaving.setState({ saving });

export const changeRecording = (device: string, change: Partial<ActiveRecording>): void =>
  void useRecordings.setState(({ [device]: own }) => (own ? { [device]: { ...own, ...change } } : {}));

export const endRecording = (device: string): void => void useRecordings.setState({ [device]: undefined });

async function endManualRun(device: string): Promise<string | undefined> {
  await inputSent(device);
  return (await call('runs.endManual', { device })) ?? undefined;
}

export async function startRecording(device: string, file?: string): Promise<void> {
  if (file !== undefined) await editableSteps(file);
  const earlier = await endManualRun(device);
  useRecordings.setState(({ [device]: own }) => ({ [device]: own ?? { runs: [], earlier, file } }));
}

/** Whatever runs on the device belongs to its recording, except the steps that the recorded test has already. */
export function addToRecording({ id, device, file }: EventOf<'run_started'>): void {
  const recording = useRecordings.getState()[device.id];
  if (recording && (file === undefined || file !== recording.file))
    changeRecording(device.id, { runs: [...new Set([...recording.runs, id])] });
}

/** The steps that a recording has so far, as they would be inserted at the cursor. */
export async function recordedSteps({ runs, earlier, file }: ActiveRecording): Promise<Recording> {
  if (runs.length === 0) return { text: '', warnings: [] };
  const outline = file === undefined ? undefined : (await editableSteps(file)).outline;
  const { appId } = outline?.header ?? {};
  const hasSteps =
    file !== undefined && outline !== undefined && stepAt(outline, cursorOf(file)) !== undefined;
  return call('flows.fromRuns', {
    runs,
    earlier,
    into: { appId: typeof appId === 'string' ? appId : undefined, hasSteps },
  });
}

const mutex = pLimit(1);

/** Moves what has been recorded into its test, if it has one. The recording continues. */
export const insertRecorded = (device: string): Promise<void> =>
  mutex(async () => {
    if (useRecordings.getState()[device]?.file === undefined) return;
    await endManualRun(device);
    const recording = useRecordings.getState()[device];
    if (recording?.file === undefined) return;
    const { text, warnings } = await recordedSteps(recording);
    await insertAtCursor(recording.file, text);
    changeRecording(device, { runs: [], earlier: undefined });
    if (warnings.length > 0) showMessage(warnings.join(' '));
  });

/** A recording for a new test lasts until that is saved, so cancelling the dialog loses nothing. */
export async function finishRecording(device: string): Promise<void> {
  await insertRecorded(device);
  await endManualRun(device);
  const { runs = [], earlier, file } = useRecordings.getState()[device] ?? {};
  if (file === undefined && runs.length > 0) saveAsTest({ runs, earlier, device });
  else endRecording(device);
}

export async function saveManualRun(device: string): Promise<void> {
  const run = await endManualRun(device);
  if (run !== undefined) saveAsTest({ runs: [run] });
}

export function addCheck({ device, serial }: LiveFrame, index: number): void {
  changeRecording(device, { isPicking: false });
  call('runs.check', { device, frame: serial, index }).catch(report);
}
