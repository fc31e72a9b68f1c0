import type { Action, ActionName } from '#shared/actions/catalogue';
import type { Capability } from '#shared/capabilities';
import type { TapwardenError } from '#shared/errors';
import type { PlannerInfo } from '#shared/runs/events';
import type { Check } from '#shared/screen/checks';
import type { Frame } from '#shared/screen/model';
import type { ModelHelpers } from '../actions/prepare';
import type { RunLog } from '../runs/store/run-log';
import type { Intervention } from '../session/run-control';

/** The result of the planner's last action. For a rejection, `message` is the person's reason. */
export interface Feedback {
  /** `withdrawn` means that the person intervened before it was decided. */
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
  /** A hint from loop detection, or why its claim of success was not accepted. */
  advice?: string;
  isStuck?: boolean;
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

export interface Task {
  goal: string;
  checks: Check[];
  allowedApps: string[];
  deviceContext: () => Promise<DeviceContext>;
  findApps: (name: string) => Promise<string[]>;
}

export type PlannerOutput = { action: Action; think?: string; plan?: string[] } | { check: Check };

/** An opinion on a claim of success. */
export interface Review {
  reached: boolean;
  reason: string;
  /** Indices of the elements that show the result. */
  evidence: number[];
}

/** Proposes what to do next. One planner serves one run. */
export interface Planner {
  /** False for a planner that only follows instructions, and so repeats an action only when it is told to. */
  readonly needsLoopDetection: boolean;
  next(input: PlannerInput): Promise<PlannerOutput>;
  /** Only a planner that has this is sent back to work when its claim of success is doubted. */
  review?(frame: Frame, claim: string, signal: AbortSignal): Promise<Review>;
}

export interface PlannerSession {
  plan(task: Task): Planner;
  helpers?: ModelHelpers;
}

export interface PlannerFactory {
  info: PlannerInfo;
  /** Why it cannot be used with the current settings. */
  configError?: TapwardenError;
  /** `onThinking` shows a reply while it is still arriving. */
  open(runLog: RunLog, onThinking?: (text: string) => void): PlannerSession;
}
