import { abortable } from '#shared/abort';
import type { DeviceAction } from '#shared/actions/catalogue';
import type { ManualStep } from '#shared/cases/manual-step';
import { newError, TapwardenError } from '#shared/errors';
import type { Ask, TesterAnswer, Topic } from '#shared/runs/events';
import type { RunLog } from '../runs/store/run-log';
import type { RunSignals } from './run-signals';

export interface ApprovalRequest {
  step: number;
  words: string;
  risk?: string;
  rule?: string;
  /** Throws if an edit could not be run, so that the person can correct it before they answer. */
  checkEdit: (edit: DeviceAction) => Promise<void>;
}

export interface Decision {
  approved: boolean;
  reason?: string;
  edit?: DeviceAction;
  forRestOfRun?: boolean;
  withdrawn?: boolean;
  /** No person decided: there was none, or whoever proposed it has given up. */
  unattended?: boolean;
}

export interface Approver {
  /** A decision may also come through `RunControl.answer`. The first one counts. */
  decide?: (request: ApprovalRequest) => Promise<Decision>;
  /** Missing if nobody is there. Returns their answer, or undefined if they will answer with a hint or by taking over. */
  help?: (question: string) => Promise<string | undefined>;
  /** Asks for the verdict on a manual step. Without it, that comes through `Tester.answer`. */
  judge?: (step: ManualStep) => Promise<TesterAnswer>;
}

/** What the person has said or done since the planner's last turn. */
export type Intervention =
  { kind: 'hint'; text: string } | { kind: 'manual'; words: string; message: string };

interface RunControlDeps {
  log: RunLog;
  signals: RunSignals;
  approver: Approver;
  /** Returns a hint as a planner may see it. */
  acceptText: (text: string) => string;
}

const MODES = { every: 'before every action', risky: 'before risky actions', never: 'for no action' };

/** The person's control of a run: approvals, pausing, hints and taking over. Each change is logged. */
export class RunControl {
  private pausedBy?: 'paused' | 'took_over' | 'help';
  private pausesAfterStep = false;
  private interventions: Intervention[] = [];
  private onResume?: () => void;
  private pending?: ApprovalRequest & { resolve: (decision: Decision) => void };

  constructor(
    public ask: Ask,
    private readonly deps: RunControlDeps,
  ) {}

  get isAttended(): boolean {
    return this.deps.approver.help !== undefined;
  }

  get isPaused(): boolean {
    return this.pausedBy !== undefined;
  }

  get isTakenOver(): boolean {
    return this.pausedBy === 'took_over';
  }

  get awaitsDecision(): boolean {
    return this.pending !== undefined;
  }

  get hasInterventions(): boolean {
    return this.interventions.length > 0;
  }

  setMode(ask: Ask): Promise<void> {
    this.ask = ask;
    return this.deps.log.record({
      type: 'noted',
      about: 'mode',
      text: `You are now asked ${MODES[ask]}.`,
      ask,
    });
  }

  /** An action that has begun is finished first. */
  async pause(): Promise<void> {
    if (!this.pausedBy) await this.pauseFor('paused', 'Paused.');
  }

  async takeOver(): Promise<void> {
    if (this.isTakenOver) return;
    const noted = this.pauseFor('took_over', 'You took over.');
    this.withdraw();
    await noted;
  }

  async resume({ oneStep = false } = {}): Promise<void> {
    if (!this.pausedBy) return;
    const noted = this.isTakenOver
      ? this.note('handed_back', 'You handed back.')
      : this.note('resumed', oneStep ? 'One step.' : 'Resumed.');
    this.pausedBy = undefined;
    this.pausesAfterStep = oneStep;
    this.onResume?.();
    await noted;
  }

  /** Withdraws a proposal that was made without it. It also answers a request for help. */
  async hint(given: string): Promise<void> {
    const text = this.deps.acceptText(given);
    this.interventions.push({ kind: 'hint', text });
    const noted = this.note('hint', text);
    this.withdraw();
    await Promise.all([noted, this.pausedBy === 'help' && this.resume()]);
  }

  addIntervention(intervention: Intervention): void {
    this.interventions.push(intervention);
  }

  takeInterventions(): Intervention[] {
    return this.interventions.splice(0);
  }

  /** Waits for a decision. The approver throws `STOPPED` if nobody can give one. */
  requestApproval(request: ApprovalRequest): Promise<Decision> {
    const decision = new Promise<Decision>((resolve, reject) => {
      this.pending = { ...request, resolve };
      if (this.isTakenOver || this.hasInterventions) this.withdraw();
      else this.deps.approver.decide?.(request).then(resolve, reject);
    });
    return abortable(decision, this.deps.signals.interrupt).finally(() => (this.pending = undefined));
  }

  /** It names its step, so that a double click cannot approve the next proposal unseen. */
  async answer(step: number, decision: Decision): Promise<void> {
    const { pending } = this;
    if (pending?.step !== step) throw notWaiting(step);
    if (decision.edit) await pending.checkEdit(decision.edit);
    pending.resolve(decision);
  }

  /** Pauses the run until the person has answered or handed back. */
  async askForHelp(question: string): Promise<void> {
    const { approver, signals } = this.deps;
    await this.pauseFor('help', question);
    const answer = await abortable(Promise.resolve(approver.help?.(question)), signals.interrupt);
    if (answer !== undefined) await (answer === '' ? this.resume() : this.hint(answer));
  }

  async waitWhilePaused(): Promise<boolean> {
    const wasPaused = this.isPaused;
    while (this.pausedBy)
      await abortable(new Promise<void>((resolve) => (this.onResume = resolve)), this.deps.signals.interrupt);
    return wasPaused;
  }

  async stepTaken(): Promise<void> {
    if (this.pausesAfterStep) await this.pause();
  }

  private withdraw(): void {
    this.pending?.resolve({ approved: false, withdrawn: true });
  }

  private pauseFor(cause: NonNullable<RunControl['pausedBy']>, text: string): Promise<void> {
    this.pausedBy = cause;
    this.pausesAfterStep = false;
    return this.note(cause, text);
  }

  private note(about: Topic, text: string): Promise<void> {
    return this.deps.log.record({ type: 'noted', about, text });
  }
}

export const notWaiting = (step: number): TapwardenError =>
  newError.USAGE(`Step ${step} is not waiting for a decision.`);
