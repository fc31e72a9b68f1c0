import { ScrcpyInstanceId, ScrcpyOptions3_3_3 } from '@yume-chan/scrcpy';
import { BufferedReadableStream, PushReadableStream } from '@yume-chan/stream-extra';
import { randomInt } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { abortable, sleep, withDeadline } from '#shared/abort';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import { commandLine } from '../adb/quote';
import type { Shell } from '../adb/shell';
import { Sync } from '../adb/sync';
import { doneWith, tempFile } from '../adb/temp-files';
import type { ServerFile } from './server-file';

type Purpose = 'control' | 'video';

const START_TIMEOUT_MS = 10_000;
const KNOCK_EVERY_MS = 50;
const KEPT_OUTPUT = 8000;
const NEXT = 'Tapwarden continues without it. Reconnect the phone to try again.';

/**
 * One scrcpy server on the phone, with one socket. Control and video get a server each: without video, touches
 * are given in the screen's own pixels, and none is dropped for having been aimed at a video of another size.
 */
export class ScrcpyServer {
  /** The end of what the server has printed. */
  output = '';
  readonly options: ScrcpyOptions3_3_3<boolean>;
  socket!: Duplex;
  reader!: BufferedReadableStream;
  private readonly scid = randomInt(2 ** 31);
  /** The server deletes its file as it starts, so each has its own. */
  private readonly path = tempFile('jar');
  private readonly ending = new AbortController();

  private constructor(
    private readonly shell: Shell,
    purpose: Purpose,
  ) {
    const common = {
      scid: new ScrcpyInstanceId(this.scid),
      audio: false,
      tunnelForward: true,
      powerOn: false,
    };
    const video = { control: false, maxSize: 1280, maxFps: 30, videoBitRate: 4_000_000 };
    this.options = new ScrcpyOptions3_3_3<boolean>({
      ...common,
      ...(purpose === 'video' ? video : { video: false }),
    });
  }

  static async start(
    shell: Shell,
    file: ServerFile,
    purpose: Purpose,
    outer: AbortSignal,
  ): Promise<ScrcpyServer> {
    const server = new ScrcpyServer(shell, purpose);
    try {
      const onTimeout = (): Error => new Error('it did not listen in time');
      await withDeadline({ ms: START_TIMEOUT_MS, signal: outer, onTimeout }, (signal) =>
        server.launch(file, signal),
      );
      return server;
    } catch (error) {
      server.close();
      await shell.discard(server.path);
      throw await server.failure('did not start', error, outer);
    } finally {
      doneWith(server.path);
    }
  }

  get ended(): AbortSignal {
    return this.ending.signal;
  }

  close(): void {
    this.ending.abort(new Error('it has ended'));
  }

  /** The error to report when the server has ended. Throws instead if the device is disconnected, or on Stop. */
  async failure(what: string, error: unknown, signal: AbortSignal): Promise<TapwardenError> {
    await this.shell.assertAttached(signal);
    const said = /^.*(ERROR|Exception|not found|Aborted).*/m
      .exec(this.output)?.[0]
      .replace('[server] ERROR: ', '');
    return newError.SCRCPY_FAILED(
      `scrcpy ${what} (${shorten(oneLine(said ?? messageOf(error)), 200)}).`,
      NEXT,
    );
  }

  private async launch({ version, bytes }: ServerFile, signal: AbortSignal): Promise<void> {
    const { shell, options, path } = this;
    await Sync.use(shell, signal, (sync) => sync.sendBytes(path, bytes));
    // With autosync on, the server does not answer a read; with the option off, the library cannot parse one.
    const settings = [...options.serialize(), 'clipboard_autosync=false'];
    const words = ['app_process', '/', 'com.genymobile.scrcpy.Server', version, ...settings];
    const process = this.own(
      await shell.openService(`shell:CLASSPATH=${path} ${commandLine(words)}`, signal),
    );
    process.on('data', (data: Buffer) => (this.output = (this.output + data.toString()).slice(-KEPT_OUTPUT)));
    process.on('close', () => this.close());

    const socket = (this.socket = this.own(await this.knock(signal)));
    this.reader = new BufferedReadableStream(
      new PushReadableStream<Uint8Array>(async (controller) => {
        for await (const chunk of socket) await controller.enqueue(chunk as Buffer);
      }),
    );
    // The server sends one byte to show that it is what answered.
    await abortable(Promise.resolve(this.reader.readExactly(1)), signal);
  }

  private async knock(signal: AbortSignal): Promise<Duplex> {
    const name = `localabstract:scrcpy_${this.scid.toString(16).padStart(8, '0')}`;
    for (;;) {
      const socket = await this.shell.openService(name, signal).catch(() => undefined);
      if (socket) return socket;
      await sleep(KNOCK_EVERY_MS, signal);
      this.ended.throwIfAborted();
    }
  }

  private own(stream: Duplex): Duplex {
    if (this.ended.aborted) stream.destroy();
    this.ended.addEventListener('abort', () => stream.destroy());
    return stream.on('error', () => this.close());
  }
}
