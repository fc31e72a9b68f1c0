import type { Action, ActionName } from '#shared/actions/catalogue';
import type { Capability } from '#shared/capabilities';
import type { TapwardenError } from '#shared/errors';
import type { PlannerInfo } from '#shared/runs/events';
import type { Check } from '#shared/screen/checks';
import type { Frame } from '#shared/screen/model';
import type { ModelHelpers } from '../actions/prepare';
import type { RunLog } from '../runs/store/run-log';
import type { Intervention } from '../session/run-control';

/** What came of the planner's last action. For a rejection, `message` is the person's reason. */
export interface Feedback {
  /** A `withdrawn` action was withdrawn undecided, because the person intervened. */
  status: 'ok' | 'refused' | 'rejected' | 'withdrawn';
  words: string;
  message: string;
  code?: string;
  /** Whether the person changed the action, to what `words` says. */
  edited?: boolean;
}

export interface PlannerInput {
  frame: Frame;
  feedback?: Feedback;
  interventions: Intervention[];
  /** A guard's hint. */
  advice?: string;
  signal: AbortSignal;
}

export interface DeviceContext {
  /** Such as "an Android device". */
  device: string;
  capabilities: Capability[];
  /** As the device gives it; empty if it does not. */
  date: string;
  /** Those that the device and the policy allow. */
  actions: ActionName[];
}

/** What stays the same throughout a run. */
export interface Task {
  goal: string;
  checks: Check[];
  allowedApps: string[];
  deviceContext: () => Promise<DeviceContext>;
  findApps: (name: string) => Promise<string[]>;
}

export type PlannerOutput = { action: Action; think?: string; plan?: string[] } | { check: Check };

/** Proposes what to do next. One planner serves one run. */
export interface Planner {
  /** One that does only as it is told repeats itself only when told to. */
  readonly needsLoopDetection: boolean;
  next(input: PlannerInput): Promise<PlannerOutput>;
}

export interface PlannerSession {
  plan(task: Task): Planner;
  helpers?: ModelHelpers;
}

export interface PlannerFactory {
  info: PlannerInfo;
  /** Why it may not be used as things stand. */
  configError?: TapwardenError;
  /** `onThinking` shows a reply while it is still arriving. */
  open(runLog: RunLog, onThinking?: (text: string) => void): PlannerSession;
}
