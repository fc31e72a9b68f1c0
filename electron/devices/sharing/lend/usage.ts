import pLimit from 'p-limit';
import type { Release } from '../../../storage/locks';

/** A run has no stream open between two commands. */
const IDLE_AFTER_MS = 3000;

/** Whether the borrower is using the device. For that time, the lender holds the device's lock. */
export class Usage {
  private users = 0;
  private release?: Release;
  private timer?: NodeJS.Timeout;
  private readonly mutex = pLimit(1);

  constructor(
    private readonly lock: () => Promise<Release>,
    private readonly onChange: (isInUse: boolean) => void,
  ) {}

  /** The device is in use until the signal aborts. Throws if somebody on this computer is driving it. */
  async until(ended: AbortSignal): Promise<void> {
    ended.throwIfAborted();
    this.users++;
    clearTimeout(this.timer);
    ended.addEventListener('abort', () => {
      if (--this.users === 0)
        this.timer = setTimeout(() => void this.releaseIfUnused(), IDLE_AFTER_MS).unref();
    });
    await this.mutex(async () => {
      if (this.release) return;
      this.release = await this.lock();
      this.onChange(true);
    });
    ended.throwIfAborted();
  }

  close(): Promise<void> {
    return this.mutex(async () => {
      await this.release?.();
      this.release = undefined;
    });
  }

  private releaseIfUnused(): Promise<void> {
    return this.mutex(async () => {
      if (this.users > 0 || !this.release) return;
      await this.release();
      this.release = undefined;
      this.onChange(false);
    });
  }
}
