import { randomUUID } from 'node:crypto';
import { addAbortSignal, type Duplex } from 'node:stream';
import { withDeadline } from '#shared/abort';
import { messageOf } from '#shared/errors';
import { readUpTo } from '../../../system/streams';
import { commandLine } from '../adb/quote';
import type { Shell } from '../adb/shell';
import { Sync } from '../adb/sync';
import { doneWith, tempFile } from '../adb/temp-files';
import { HELPER } from './apk';
import {
  encodePayload,
  headersIn,
  HelperError,
  type HelperReply,
  MAX_REPLY_BYTES,
  parseSessionReply,
  TREE_LIMITS,
} from './protocol';

/** An empty file with this extension marks a running session, so that one whose process was killed can be ended. */
export const SESSION_EXTENSION = 'session';
/** On the phone's loopback. It is fixed, so that another Tapwarden process can read without ending the session. */
const PORT = 28_713;
const START_TIMEOUT_MS = 10_000;
const REPLY_TIMEOUT_MS = 15_000;
const STOP_TIMEOUT_MS = 2000;

export interface Request {
  command: string;
  payload?: object;
  /** How long the command itself lasts. */
  durationMs?: number;
}

/** One command to whichever session is running on the phone. */
export async function askSession(shell: Shell, request: Request, outer: AbortSignal): Promise<HelperReply> {
  const { command, payload, durationMs = 0 } = request;
  const id = randomUUID();
  const progress = { isSent: false };
  const onTimeout = (): Error => new Error('It did not answer');
  try {
    return await withDeadline(
      { ms: REPLY_TIMEOUT_MS + durationMs, signal: outer, onTimeout },
      async (signal) => {
        const socket = addAbortSignal(signal, await shell.openService(`tcp:${PORT}`, signal));
        progress.isSent = true;
        socket.write(`${[command, id, ...(payload ? [encodePayload(payload)] : [])].join(' ')}\n`);
        const bytes = await readUpTo(socket, MAX_REPLY_BYTES).finally(() => socket.destroy());
        if (!bytes) throw new HelperError('Its reply is larger than 32 MB');
        return parseSessionReply(bytes, id);
      },
    );
  } catch (error) {
    outer.throwIfAborted();
    await shell.assertAttached(outer);
    throw error instanceof HelperError ? error : new HelperError(messageOf(error), progress.isSent);
  }
}

export async function forceStopHelper(shell: Shell, signal: AbortSignal): Promise<void> {
  await shell.output(['am', 'force-stop', ...(await shell.user(signal)), HELPER.package], { signal });
}

/** The helper, left running. Any app on the phone can use its port, which has no authentication. */
export class HelperSession {
  /** The optional commands that this phone has. */
  commands: string[] = [];
  private stream?: Duplex;
  /** Android has reported its end. A stream that only broke leaves the helper running. */
  private hasEnded = false;
  private readonly marker = tempFile(SESSION_EXTENSION);

  private constructor(private readonly shell: Shell) {}

  static async start(shell: Shell, outer: AbortSignal): Promise<HelperSession> {
    const session = new HelperSession(shell);
    const onTimeout = (): Error => new HelperError('Its session did not start', false);
    try {
      await withDeadline({ ms: START_TIMEOUT_MS, signal: outer, onTimeout }, (signal) =>
        session.open(signal),
      );
      return session;
    } catch (error) {
      await session.stop();
      throw error;
    }
  }

  get isOpen(): boolean {
    return this.stream?.readable === true;
  }

  /** Never rejects. If the phone cannot be reached, the marker stays for the next connection. */
  async stop(): Promise<void> {
    const { shell, stream } = this;
    this.stream = undefined;
    try {
      // A helper that has ended may have been replaced by another tool's, which we must not stop.
      if (!this.hasEnded) await forceStopHelper(shell, AbortSignal.timeout(STOP_TIMEOUT_MS));
      await shell.discard(this.marker);
    } catch {
      doneWith(this.marker);
    } finally {
      stream?.destroy();
    }
  }

  private async open(signal: AbortSignal): Promise<void> {
    const { shell } = this;
    await Sync.use(shell, signal, (sync) => sync.sendBytes(this.marker, Buffer.alloc(0)));
    const words = ['am', 'instrument', '-w', ...TREE_LIMITS, '-e', 'sessionPort', PORT, HELPER.runner];
    const stream = (this.stream = await shell.openService(`exec:${commandLine(words)}`, signal));
    let printed = '';
    await new Promise<void>((ready, failed) => {
      const ended = (): void => {
        const { message = 'Its session ended at once' } = headersIn(printed, 'INSTRUMENTATION_RESULT: ');
        failed(new HelperError(message, false));
      };
      stream.on('error', ended).on('close', ended).on('end', ended);
      stream.on('data', (chunk: Buffer) => {
        printed = (printed + chunk.toString()).slice(-4096);
        this.hasEnded = /^INSTRUMENTATION_(CODE|FAILED|ABORTED)/m.test(printed);
        if (/^INSTRUMENTATION_STATUS_CODE: 2\s/m.test(printed)) ready();
      });
    });
    this.commands = headersIn(printed, 'INSTRUMENTATION_STATUS: ').sessionCommands?.split(',') ?? [];
  }
}
