import type { DeviceAction } from '#shared/actions/catalogue';
import type { ArgsOf, CommandName } from '#shared/flows/commands';
import type { Values } from '#shared/flows/values';
import type { RunResult } from '#shared/runs/events';
import type { Screen } from '#shared/screen/model';
import type { Vision } from '#shared/settings';
import type { Condition } from '#shared/suites/conditions';
import type { Agent, Goal } from '../../agent/loop';
import type { Device } from '../../devices/device';
import type { RunSession } from '../../session/run-session';
import type { Flow, FlowStep } from '../parse/flow';
import type { Variables } from '../scripting/variables';
import type { FlowActions } from './flow-actions';
import type { Mistyped } from './mistyped';

export interface FlowOptions {
  variables: Record<string, string>;
  allowedHosts: string[];
  secrets: string[];
  /** How long a step waits for its target. */
  timeoutMs: number;
  output: string;
  /** With `output`, the only place on this computer that the flow may read and write. */
  suiteFolder: string;
  /** Runs its `goal` steps. */
  agent: Agent;
  /** Set on the device before the first step. */
  condition?: Condition;
  /** The app whose language a condition sets, if the flow names none. */
  installedApp?: string;
  /** Is told of each action before it is sent, and may refuse it by throwing. */
  beforeAction?: (action: DeviceAction, screen: Screen, step?: FlowStep) => unknown;
}

/** What has run so far. */
export interface Tally {
  commands: number;
  checks: number;
  /** The checks that are a tester's verdict. */
  manualChecks: number;
  /** The checks that are a model's judgement. */
  modelChecks: number;
  warnings: number;
  /** Set from a goal until the next check. */
  isUnchecked: boolean;
}

export interface CommandContext extends Pick<FlowOptions, 'output' | 'suiteFolder'> {
  session: RunSession;
  device: Device;
  signal: AbortSignal;
  actions: FlowActions;
  variables: Variables;
  mistyped: Mistyped;
  vision: Vision;
  runGoal: (goal: Goal) => Promise<RunResult>;
  /** Run when the flow ends, however it ends. */
  cleanups: Map<'recording' | 'location', () => Promise<unknown>>;
  tally: Tally;
  /** The flow that the step is in. */
  flow: Flow;
  step: FlowStep;
  /** The flow's own app, or that of the flow that includes it. */
  appId: string;
  /** How long this step waits for its target. */
  waitMs: number;
  isOptional: boolean;
  /** Runs the step's commands or its sub-flow once. */
  runInner: () => Promise<void>;
  /** Evaluates the step's condition again. */
  conditionHolds: () => Promise<boolean>;
  note: (text: string) => Promise<void>;
  /** For a command that is a check only in some runs. */
  markAsCheck: (args: Values) => void;
  /** Says that the command's result is a model's judgement. */
  markAsJudged: () => void;
  endFlow: () => void;
}

/** Throws if the command fails. May give a `CommandResult`. */
export type Handler<Args> = (args: Args, performance: CommandContext) => Promise<unknown>;
export type CommandHandler<Name extends CommandName> = Handler<ArgsOf<Name>>;
export type CommandHandlers<Names extends CommandName> = { [Name in Names]: CommandHandler<Name> };

export class CommandResult {
  constructor(
    readonly status: 'passed' | 'warned' | 'skipped',
    readonly message: string,
  ) {}
}
