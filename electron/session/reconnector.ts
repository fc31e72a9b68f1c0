import { abortable, sleep } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import { poll } from '#shared/poll';
import type { RunLog } from '../runs/store/run-log';
import type { RunSignals } from './run-signals';

const RETRY_INTERVAL_MS = 300;
const MAX_DISCONNECTS_IN_A_ROW = 3;

export const isDisconnect = (error: unknown): error is TapwardenError =>
  error instanceof TapwardenError && error.kind === 'disconnected';

export class Reconnector {
  private waiting?: Promise<void>;

  /** `reconnect` makes one attempt, and returns false if another device has taken the place of this one. */
  constructor(
    private readonly reconnect: (signal: AbortSignal) => Promise<boolean>,
    private readonly timeoutMs: number,
    private readonly log: RunLog,
    private readonly signals: RunSignals,
  ) {}

  /** Only for work that reads, because it is done again once the device is back. */
  async retry<Result>(work: () => Promise<Result>): Promise<Result> {
    for (let disconnects = 0; ; disconnects++) {
      if (this.waiting) await abortable(this.waiting, this.signals.stop);
      try {
        return await work();
      } catch (error) {
        if (!isDisconnect(error) || disconnects === MAX_DISCONNECTS_IN_A_ROW) throw error;
        await this.waitForDevice(error);
      }
    }
  }

  /** Throws `cause` if the device does not come back. */
  waitForDevice(cause: TapwardenError): Promise<void> {
    return (this.waiting ??= this.wait(cause).finally(() => (this.waiting = undefined)));
  }

  private async wait(cause: TapwardenError): Promise<void> {
    const { timeoutMs, log, signals } = this;
    signals.stop.throwIfAborted();
    if (timeoutMs === 0) throw cause;
    const seconds = timeoutMs / 1000;
    await log.record({
      type: 'noted',
      about: 'link_lost',
      text: `${cause.message} Waiting up to ${seconds} s for it.`,
    });
    // An attempt may hang, so it gets the timeout too.
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = AbortSignal.any([signals.stop, timeout]);
    const attempt = (): Promise<boolean | TapwardenError> =>
      abortable(
        sleep(RETRY_INTERVAL_MS, signal).then(() => this.reconnect(signal)),
        signal,
      ).catch((error: unknown) => TapwardenError.from(error));
    const { value, log: attempts } = await poll(attempt, {
      until: (found) => typeof found === 'boolean' || signal.aborted,
      describe: (found) => (typeof found === 'boolean' || timeout.aborted ? 'timeout' : found.code),
      timeoutMs,
    });
    signals.stop.throwIfAborted();
    if (value === true)
      return log.record({ type: 'noted', about: 'link_restored', text: 'The device is back.' });
    const why =
      value === false
        ? 'Another phone now answers in its place.'
        : `It did not come back within ${seconds} s (${attempts}).`;
    throw new TapwardenError(cause.code, `${cause.message} ${why}`, cause.next);
  }
}
