import pLimit from 'p-limit';
import { abortable } from '#shared/abort';
import type { ErrorInfo } from '#shared/errors';
import type { Shell } from '../adb/shell';
import type { PhoneHost } from '../host';
import { HELPER } from './apk';
import { HelperInstallation } from './installation';
import {
  encodePayload,
  HelperError,
  type HelperReply,
  MAX_REPLY_BYTES,
  parseInstrumentation,
  TREE_LIMITS,
} from './protocol';
import { askSession, HelperSession, type Request } from './session';

export type HelperMode = 'session' | 'one-shot';

/** Other tools cannot read the screen while a session runs. */
const RELEASE_AFTER_IDLE_MS = 15_000;
const MAX_FAILED_STARTS = 3;
/**
 * A one-shot read starts a process, so it waits for the screen to be idle, and is not repeated. The wait also covers
 * the time that an app may take to react to a touch.
 */
const ONE_SHOT_WAIT = { quietMs: 600, timeoutMs: 1500 };
const ONE_SHOT_TIMEOUT_MS = 20_000;

export interface Snapshot extends HelperReply {
  /** For how long the helper saw an idle screen. */
  idleMs: number;
}

/** The snapshot helper on one phone, for as long as it stays connected. */
export class SnapshotHelper {
  readonly installation: HelperInstallation;
  /** How it will be asked, or why it will not be, as of the last `check`. */
  state?: { mode: HelperMode } | { problem: ErrorInfo };
  private current?: HelperSession;
  private failedStarts = 0;
  private idleTimer?: ReturnType<typeof setTimeout>;
  // Starting an instrumentation kills the one that is running.
  private readonly mutex = pLimit(1);

  constructor(
    private readonly shell: Shell,
    private readonly host: PhoneHost,
    private readonly closing: AbortSignal,
  ) {
    this.installation = new HelperInstallation(shell, host, closing);
  }

  get mode(): HelperMode | undefined {
    return this.state && 'mode' in this.state ? this.state.mode : undefined;
  }

  get hasSession(): boolean {
    return this.current?.isOpen === true;
  }

  /** Settings may change at any time, so this comes before each read. Undefined if the helper cannot be used. */
  async check(installs: boolean, signal: AbortSignal): Promise<HelperMode | undefined> {
    const [installed, { dedicated }] = await Promise.all([
      this.installation.check(installs, signal),
      this.host.read(),
    ]);
    // A later version has another session protocol.
    const mayListen =
      (this.host.isEmulator || dedicated === true) &&
      this.failedStarts < MAX_FAILED_STARTS &&
      'versionCode' in installed &&
      installed.versionCode === HELPER.versionCode;
    this.state = 'problem' in installed ? installed : { mode: mayListen ? 'session' : 'one-shot' };
    if (this.mode !== 'session' && this.current) await abortable(this.release(), signal);
    return this.mode;
  }

  snapshot(mode: HelperMode, signal: AbortSignal): Promise<Snapshot> {
    return this.take(signal, async () => {
      const reply = mode === 'session' ? await this.snapshotInSession(signal) : undefined;
      return reply ? { ...reply, idleMs: 0 } : this.snapshotOnce(signal);
    });
  }

  /** Sends a command in the session. It starts none, because the screen may be read by another source. */
  ask(request: Request, signal: AbortSignal): Promise<HelperReply> {
    return this.take(signal, () => {
      if (!this.hasSession) throw new HelperError('It has no session', false);
      return askSession(this.shell, request, signal);
    });
  }

  async gesture(payload: object, durationMs: number, signal: AbortSignal): Promise<void> {
    if (this.hasSession) await this.ask({ command: 'gesture', payload, durationMs }, signal);
    else {
      const options = { mode: 'gesture', payloadBase64: encodePayload(payload) };
      await this.take(signal, () => this.instrument(options, durationMs, signal));
    }
  }

  /** Returns UiAutomation back to Android. Never rejects. */
  release(): Promise<void> {
    clearTimeout(this.idleTimer);
    return this.mutex(() => this.endSession());
  }

  private take<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const turn = this.mutex(async () => {
      signal.throwIfAborted();
      this.closing.throwIfAborted();
      clearTimeout(this.idleTimer);
      try {
        return await work();
      } finally {
        if (this.current)
          (this.idleTimer = setTimeout(() => void this.release(), RELEASE_AFTER_IDLE_MS)).unref();
      }
    });
    return abortable(turn, signal);
  }

  private async endSession(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.stop();
  }

  /** Undefined if no session can be started. */
  private async snapshotInSession(signal: AbortSignal): Promise<HelperReply | undefined> {
    if (!this.current?.isOpen) {
      await this.endSession();
      if (await this.host.isLockedElsewhere())
        return askSession(this.shell, { command: 'snapshot' }, signal).catch(unlessHelperError);
      this.current = await HelperSession.start(this.shell, this.closing).catch(unlessHelperError);
      this.failedStarts = this.current ? 0 : this.failedStarts + 1;
    }
    // Whoever reads decides when the screen has settled, so the helper need not wait.
    const command = this.current?.commands.includes('snapshot-immediate') ? 'snapshot-immediate' : 'snapshot';
    return this.current && askSession(this.shell, { command }, signal);
  }

  private async snapshotOnce(signal: AbortSignal): Promise<Snapshot> {
    const { quietMs, timeoutMs } = ONE_SHOT_WAIT;
    await this.endSession();
    const started = performance.now();
    const reply = await this.instrument(
      { waitForIdleQuietMs: quietMs, waitForIdleTimeoutMs: timeoutMs },
      0,
      signal,
    );
    // It does not say whether the screen became still. A wait that lasted until the timeout proves nothing.
    const [totalMs, ownMs] = [performance.now() - started, Number(reply.headers.elapsedMs)];
    const waitedMs = ownMs >= quietMs ? ownMs : totalMs;
    return { ...reply, idleMs: totalMs >= quietMs && waitedMs < timeoutMs ? quietMs : 0 };
  }

  private async instrument(options: object, durationMs: number, signal: AbortSignal): Promise<HelperReply> {
    const extras = Object.entries(options).flatMap(([name, value]) => ['-e', name, String(value)]);
    const { output } = await this.shell.run(
      ['am', 'instrument', '-w', ...TREE_LIMITS, ...extras, HELPER.runner],
      {
        signal,
        timeoutMs: ONE_SHOT_TIMEOUT_MS + durationMs,
        limit: { bytes: MAX_REPLY_BYTES, refusal: () => new HelperError('Its reply is larger than 32 MB') },
      },
    );
    return parseInstrumentation(output);
  }
}

export function unlessHelperError(error: unknown): undefined {
  if (!(error instanceof HelperError)) throw error;
}
