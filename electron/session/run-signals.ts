/** The two signals that end a run early. */
export class RunSignals {
  /** Aborts at Stop. Nothing more is sent to the device. */
  stop: AbortSignal;
  /** Also aborts when the app crashes. Waits end, but an action that has begun is finished and recorded. */
  interrupt: AbortSignal;
  private readonly stopping = new AbortController();
  private crashing = new AbortController();

  constructor(outer: AbortSignal) {
    this.stop = AbortSignal.any([outer, this.stopping.signal]);
    this.interrupt = AbortSignal.any([this.stop, this.crashing.signal]);
  }

  abort(reason: unknown): void {
    this.stopping.abort(reason);
  }

  crash(reason: unknown): void {
    this.crashing.abort(reason);
  }

  /** Lets a flow's closing steps run after a crash. */
  clearCrash(): void {
    if (!this.crashing.signal.aborted) return;
    this.crashing = new AbortController();
    this.interrupt = AbortSignal.any([this.stop, this.crashing.signal]);
  }

  /** In a manual run, Stop ends one action and not the run. */
  async replacedBy<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const { stop, interrupt } = this;
    this.stop = this.interrupt = signal;
    return work().finally(() => Object.assign(this, { stop, interrupt }));
  }
}
