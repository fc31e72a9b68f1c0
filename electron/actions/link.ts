import { abortable, pause, withDeadline } from '../../shared/abort';
import { TapwardenError } from '../../shared/errors';
import type { Journal } from '../runs/journal';

const TRY_EVERY_MS = 300;
const MOST_DROPS_IN_A_ROW = 3;

export const isDrop = (error: unknown): error is TapwardenError =>
  error instanceof TapwardenError && error.kind === 'disconnected';

export interface LinkOptions {
  /** One try. False if another device has taken its place. */
  reopen: (signal: AbortSignal) => Promise<boolean>;
  patienceMs: number;
  journal: Journal;
  signal: AbortSignal;
}

/** Holds a run while its device is away. */
export class Link {
  private restoring?: Promise<void>;

  constructor(private readonly options: LinkOptions) {}

  /** For work that only looks, and so can be done again once the device is back. */
  async reading<T>(work: () => Promise<T>): Promise<T> {
    for (let drops = 0; ; drops++) {
      if (this.restoring) await abortable(this.restoring, this.options.signal);
      try {
        return await work();
      } catch (error) {
        if (!isDrop(error) || drops === MOST_DROPS_IN_A_ROW) throw error;
        await this.restore(error);
      }
    }
  }

  /** Waits for the device to come back. Throws `cause` if it does not. */
  restore(cause: TapwardenError): Promise<void> {
    return (this.restoring ??= this.waitForReturn(cause).finally(() => (this.restoring = undefined)));
  }

  private async waitForReturn(cause: TapwardenError): Promise<void> {
    const { reopen, patienceMs, journal, signal: outer } = this.options;
    outer.throwIfAborted();
    if (patienceMs === 0) throw cause;
    const seconds = patienceMs / 1000;
    await journal.record({
      type: 'noted',
      about: 'link_lost',
      text: `${cause.message} Waiting up to ${seconds} s for it.`,
    });
    const onTimeout = (): Error =>
      new TapwardenError(
        cause.code,
        `${cause.message} It did not come back within ${seconds} s.`,
        cause.next,
      );
    const isSame = await withDeadline({ ms: patienceMs, signal: outer, onTimeout }, async (signal) => {
      for (;;) {
        await pause(TRY_EVERY_MS, signal);
        const found = await reopen(signal).catch(() => undefined);
        if (found !== undefined) return found;
      }
    });
    if (!isSame)
      throw new TapwardenError(
        cause.code,
        `${cause.message} Another phone now answers in its place.`,
        cause.next,
      );
    await journal.record({ type: 'noted', about: 'link_restored', text: 'The device is back.' });
  }
}
