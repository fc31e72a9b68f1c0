import { create } from 'zustand';
import type { LiveFrame } from '#shared/contract';
import { call } from '../api/client';
import { report } from '../ui/alert';
import { saveAsTest } from './tests-store';

/** While `picking`, a click on the screen adds a check. */
export type RecordingMode = 'acting' | 'picking';

/** By device. Work manually is always saved, so recording only marks where a test begins and ends. */
export const useRecording = create<Partial<Record<string, RecordingMode>>>(() => ({}));

export const setRecording = (device: string, mode: RecordingMode | undefined): void =>
  useRecording.setState({ [device]: mode });

export function startRecording(device: string): void {
  call('runs.endManual', { device }).then(() => setRecording(device, 'acting'), report);
}

export function finishRecording(device: string): void {
  setRecording(device, undefined);
  call('runs.endManual', { device }).then((run) => saveAsTest(run ?? undefined), report);
}

export function addCheck({ device, serial }: LiveFrame, index: number): void {
  if (useRecording.getState()[device]) setRecording(device, 'acting');
  call('runs.check', { device, frame: serial, index }).catch(report);
}
