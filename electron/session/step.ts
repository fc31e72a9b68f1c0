import type { DeviceAction } from '#shared/actions/catalogue';
import type { TapwardenError } from '#shared/errors';
import type { Frame } from '#shared/screen/model';
import type { HostIo, ActionOutput } from '../actions/executor';
import type { ModelHelpers } from '../actions/prepare';
import type { Device } from '../devices/device';
import type { Tunnels } from '../devices/tunnels';
import type { RunLog } from '../runs/store/run-log';
import type { Secrets } from '../storage/secrets';
import type { EvidenceCollector } from './evidence/evidence-collector';
import type { Policy } from './policy/policy';
import type { Reaction } from './reaction';
import type { Reconnector } from './reconnector';
import type { RunControl } from './run-control';
import type { RunSignals } from './run-signals';
import type { CurrentScreen } from './screen/current-screen';

export interface Proposal {
  action: DeviceAction;
  by: 'planner' | 'person';
  think?: string;
  plan?: string[];
  /** The frame on which it was chosen. Without one, the screen is read first. */
  seen?: Frame;
  host?: HostIo;
}

/** A refusal is a result, so that a planner can try something else. */
export type StepResult = {
  words: string;
  message: string;
  frame: Frame;
  output?: ActionOutput;
  edited?: boolean;
  /** What was asked about, if it was not approved. */
  risk?: string;
} & ({ status: 'ok' | 'rejected' | 'withdrawn' } | { status: 'refused'; error: TapwardenError });

export interface StepContext {
  readonly device: Device;
  readonly secrets: Secrets;
  readonly tunnels: Tunnels;
  readonly log: RunLog;
  readonly signals: RunSignals;
  readonly control: RunControl;
  readonly policy: Policy;
  readonly reconnector: Reconnector;
  readonly screen: CurrentScreen;
  readonly reaction: Reaction;
  /** A single command has none. */
  readonly evidence?: EvidenceCollector;
  readonly helpers?: ModelHelpers;
}
