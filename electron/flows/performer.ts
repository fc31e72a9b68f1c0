import type { ActionName } from '../../shared/actions/catalogue';
import type { ArgsOf, CommandName } from '../../shared/flows/commands';
import type { Ending } from '../../shared/runs/events';
import type { Witness } from '../actions/witness';
import type { Device } from '../devices/device';
import type { Driver } from './driver';
import type { FlowStep } from './flow';
import type { Mistyped } from './mistyped';
import type { Variables } from './variables';

export interface Goal {
  goal: string;
  app?: string;
  maxSteps?: number;
}

/** What lasts for a whole run. */
export interface Scenery {
  device: Device;
  driver: Driver;
  variables: Variables;
  mistyped: Mistyped;
  witness: Witness;
  signal: AbortSignal;
  /** Where screenshots and videos go. */
  output: string;
  /** With `output`, the only place on this computer that the flow may read and write. */
  suiteFolder: string;
  forbids: (action: ActionName) => boolean;
  pursue: (goal: Goal) => Promise<Ending>;
  /** What is to be put right when the run ends, by name. */
  loose: Map<'recording' | 'location', () => Promise<unknown>>;
}

/** What a command is handed. */
export interface Performance extends Scenery {
  step: FlowStep;
  /** The flow's own app, or that of the flow that includes it. */
  appId: string;
  /** How long this step waits for its target. */
  waitMs: number;
  isOptional: boolean;
  /** Runs the step's own commands or its sub-flow, once. */
  playInner: () => Promise<void>;
  /** Evaluates the step's condition afresh. */
  conditionHolds: () => Promise<boolean>;
  note: (text: string) => Promise<void>;
  endFlow: () => void;
}

/** Throws if the command fails. May give a `Remark`. */
export type Perform<Args> = (args: Args, performance: Performance) => Promise<unknown>;
export type Performer<Name extends CommandName> = Perform<ArgsOf<Name>>;
export type Performers<Names extends CommandName> = { [Name in Names]: Performer<Name> };

export class Remark {
  constructor(
    readonly status: 'passed' | 'warned' | 'skipped',
    readonly message: string,
  ) {}
}
