import { randomUUID } from 'node:crypto';
import { newError } from '#shared/errors';
import type { Caps } from '#shared/webdriver';
import { capOf } from '../../webdriver/server';
import type { OpenSession, Session } from '../../webdriver/remote-session';
import { descriptiveCaps } from '../session-caps';
import type { Usage } from './usage';

/** A borrower that is alive sends a command every 20 s. */
const MAX_SILENCE_MS = 90_000;
const MAX_BORROWERS = 16;

interface Borrower {
  real: OpenSession;
  silence: NodeJS.Timeout;
  end: () => Promise<void>;
}

/**
 * The lender's own session, under ids that mean nothing to its server. Each process of the borrower has one. The
 * session outlasts a lost link, and ends when the last of them has ended or gone silent.
 */
export class LentSession {
  private readonly borrowers = new Map<string, Borrower>();
  private count = 0;

  /** `isExclusive` is for a browser, where a new session must have nothing of an earlier one. */
  constructor(
    private readonly session: Session,
    private readonly usage: Usage,
    private readonly isExclusive: boolean,
  ) {}

  async begin(signal: AbortSignal): Promise<{ sessionId: string; capabilities: Caps }> {
    const { session, borrowers } = this;
    if (this.count >= (this.isExclusive ? 1 : MAX_BORROWERS))
      throw newError.DEVICE_BUSY('It has a session already.');
    const [sessionId, ended, endHold] = [randomUUID(), new AbortController(), session.hold()];
    this.count++;
    const end = async (): Promise<void> => {
      clearTimeout(borrowers.get(sessionId)?.silence);
      borrowers.delete(sessionId);
      await endHold();
      this.count--;
      ended.abort();
    };
    try {
      await this.usage.until(ended.signal);
      const real = await session.ready(signal);
      // In a page's context, text that is sent to a file input would be read as a path on this computer.
      if (!this.isExclusive && (capOf(session.caps, 'browserName') || capOf(session.caps, 'autoWebview')))
        await session.post('context', { name: 'NATIVE_APP' }, signal);
      borrowers.set(sessionId, { real, end, silence: setTimeout(() => void end(), MAX_SILENCE_MS) });
      return { sessionId, capabilities: descriptiveCaps(session.caps) };
    } catch (error) {
      await end();
      throw error;
    }
  }

  /** Runs `work` if this id still stands for the session that is open. */
  async use<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const borrower = this.borrowers.get(id);
    if (!borrower || borrower.real !== this.session.open) {
      await this.end(id);
      throw newError.SESSION_EXPIRED('It has ended.');
    }
    borrower.silence.refresh();
    const working = setInterval(() => borrower.silence.refresh(), MAX_SILENCE_MS / 3);
    try {
      return await work();
    } catch (error) {
      if (borrower.real !== this.session.open) await this.end(id);
      throw error;
    } finally {
      clearInterval(working);
    }
  }

  async end(id: string): Promise<void> {
    await this.borrowers.get(id)?.end();
  }

  async close(): Promise<void> {
    await Promise.all([...this.borrowers.keys()].map((id) => this.end(id)));
  }
}
