import { abortable } from '#shared/abort';
import type { ManualStep } from '#shared/cases/manual-step';
import { newError } from '#shared/errors';
import type { TesterAnswer } from '#shared/runs/events';
import type { RunLog } from '../runs/store/run-log';
import type { Approver } from './run-control';
import type { RunSignals } from './run-signals';

/** Where a manual step is written, and what is needed to automate it there. */
export interface StepOrigin {
  file: string;
  /** As it is written, and which of the file's steps with that action it is. */
  action: string;
  occurrence: number;
  appId?: string;
  /** Whether other steps have run before it. */
  hasSteps: boolean;
  /** The variables that its text uses. */
  variables: Record<string, string>;
}

interface Request {
  number: number;
  origin: StepOrigin;
  resolve: (answer: TesterAnswer) => void;
}

/** The person who does a test's manual steps. While a step waits, they control the device. */
export class Tester {
  private requests = 0;
  private pending?: Request;

  constructor(
    private readonly log: RunLog,
    private readonly signals: RunSignals,
    private readonly approver: Approver,
  ) {}

  get isWaiting(): boolean {
    return this.pending !== undefined;
  }

  async ask(step: ManualStep, origin: StepOrigin): Promise<TesterAnswer> {
    const number = ++this.requests;
    let fail: (error: unknown) => void = () => undefined;
    const answered = new Promise<TesterAnswer>((resolve, reject) => {
      [this.pending, fail] = [{ number, origin, resolve }, reject];
    });
    try {
      await this.log.record({ type: 'tester_asked', request: number, ...step });
      this.approver.judge?.(step).then(this.pending?.resolve, fail);
      const answer = await abortable(answered, this.signals.interrupt);
      this.pending = undefined;
      await this.log.record({ type: 'tester_answered', request: number, ...answer });
      return answer;
    } finally {
      this.pending = undefined;
    }
  }

  /**
   * It names its request, so that a double click cannot mark the next step unseen. If `prepare` throws, the step
   * continues to wait.
   */
  async answer(
    number: number,
    answer: TesterAnswer,
    prepare?: (origin: StepOrigin) => Promise<void>,
  ): Promise<void> {
    const { pending } = this;
    if (pending?.number !== number) throw newError.USAGE('That step is not waiting for you any more.');
    this.pending = undefined;
    await prepare?.(pending.origin).catch((error: unknown) => {
      if (!this.signals.interrupt.aborted) this.pending = pending;
      throw error;
    });
    pending.resolve(answer);
  }
}
