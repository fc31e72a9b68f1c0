import pLimit from 'p-limit';
import { z } from 'zod';
import { sleep } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import type { LogListener, LogWatch } from '../device';
import { shaped } from './client';
import type { Session } from './remote-session';

const POLL_INTERVAL_MS = 5000;

const entriesSchema = z.array(z.object({ message: z.string() })).default([]);

/** Follows Appium's logs, each of which gives its new entries once. It never keeps a session open. */
export abstract class PolledLog implements LogWatch {
  readonly begun: Promise<void>;
  private readonly mutex = pLimit(1);

  constructor(
    protected readonly session: Session,
    protected readonly listener: LogListener,
    protected readonly signal: AbortSignal,
    types: string[],
  ) {
    const skipOld = async (): Promise<unknown> => {
      await session.ready(signal);
      return Promise.allSettled(types.map((type) => this.entries(type)));
    };
    this.begun = skipOld().then(
      () => void this.follow(),
      () => undefined,
    );
  }

  catchUp(): Promise<TapwardenError | undefined> {
    return this.mutex(() => this.readNew()).then(
      () => undefined,
      (error: unknown) => TapwardenError.from(error),
    );
  }

  protected abstract readNew(): Promise<void>;

  protected async entries(type: string): Promise<string[]> {
    const entries = await this.session.ifOpen('POST', 'se/log', { type }, this.signal);
    return shaped(entriesSchema, entries).map(({ message }) => message);
  }

  private async follow(): Promise<void> {
    for (;;) {
      await sleep(POLL_INTERVAL_MS, this.signal).catch(() => undefined);
      if (this.signal.aborted) return;
      const trouble = await this.catchUp();
      if (trouble) this.listener.onError(trouble);
    }
  }
}
