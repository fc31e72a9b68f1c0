import type { RunResult, NewEvent } from '#shared/runs/events';
import type { RecordingLevel } from '#shared/runs/evidence';
import type { Frame } from '#shared/screen/model';

/** Where a run's events are written. Each call resolves once the event is written. */
export interface RunLog {
  readonly id: string;
  readonly folder: string;
  readonly steps: number;
  /** At `none`, events are written and no file is. */
  readonly recording: RecordingLevel;
  nextStep(): number;
  record(event: NewEvent): Promise<void>;
  recordFrame(frame: Frame): Promise<void>;
  /** Keeps a value as JSON beside the log, and returns its file name. */
  attach(value: unknown): Promise<string>;
  attachJpeg(image: Uint8Array): Promise<string>;
  /** Puts the reference in place of the password, in what has been written too. */
  maskPassword(password: string, reference: string): Promise<void>;
  /** Returns the text to record for a manual step. If that completes a secret, the steps before it lose their part. */
  typedManually(step: number, text: string): Promise<string>;
  /** Returns the result as it was recorded, with its secrets masked. */
  end(result: RunResult): Promise<RunResult>;
}

/** For a single command on the command line, which is no run. */
export const nullRunLog: RunLog = {
  id: '',
  folder: '',
  steps: 0,
  recording: 'none',
  nextStep: () => 1,
  record: () => Promise.resolve(),
  recordFrame: () => Promise.resolve(),
  attach: () => Promise.resolve(''),
  attachJpeg: () => Promise.resolve(''),
  maskPassword: () => Promise.resolve(),
  typedManually: (_, text) => Promise.resolve(text),
  end: (result) => Promise.resolve(result),
};
