/** Restores what was changed on a device, one attempt at a time. */
export class RestoreQueue {
  private running: Promise<void> = Promise.resolve();

  constructor(private readonly undo: (signal: AbortSignal) => Promise<void>) {}

  /** Takes no signal, because it must also run after Stop. If it fails, the next connection tries again. */
  readonly run = (): Promise<void> =>
    (this.running = this.running.then(() => this.undo(new AbortController().signal)).catch(() => undefined));

  /** Resolves when no restoring is in progress. */
  readonly idle = (): Promise<void> => this.running;
}
