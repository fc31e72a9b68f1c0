/** Ends a run's waiting at a crash, as at Stop, but lets the action in hand finish and be recorded. */
export class Alarm {
  private control = new AbortController();

  constructor(private readonly stop: AbortSignal) {
    if (stop.aborted) this.onStop();
    stop.addEventListener('abort', this.onStop);
  }

  get signal(): AbortSignal {
    return this.control.signal;
  }

  raise(reason: unknown): void {
    this.control.abort(reason);
  }

  /** Lets work go on that is due after a failure too. */
  reset(): void {
    if (this.signal.aborted && !this.stop.aborted) this.control = new AbortController();
  }

  /** A suite's signal outlives its runs. */
  close(): void {
    this.stop.removeEventListener('abort', this.onStop);
  }

  private readonly onStop = (): void => this.raise(this.stop.reason);
}
