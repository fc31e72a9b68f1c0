import { abortable } from '#shared/abort';
import type { VideoPacket } from '#shared/devices';
import { type ErrorInfo, newError, TapwardenError } from '#shared/errors';
import type { Shell } from '../adb/shell';
import { Control } from './control';
import { ScrcpyServer } from './server';
import type { ServerFile } from './server-file';

const MAX_STARTS = 4;

/** scrcpy on one device, for as long as it stays connected. It is started on first need, and again if it dies. */
export class Scrcpy {
  /** Why there is no control socket, once that is known. */
  problem?: ErrorInfo;
  /** Why the last video failed to start. */
  videoProblem?: ErrorInfo;
  current?: Control;
  private starting?: Promise<Control | undefined>;
  private starts = 0;

  constructor(
    private readonly shell: Shell,
    private readonly file: (signal: AbortSignal) => Promise<ServerFile>,
    private readonly closing: AbortSignal,
  ) {
    closing.addEventListener('abort', () => this.current?.close());
  }

  /** Undefined if scrcpy is not available on this device. */
  async control(signal: AbortSignal): Promise<Control | undefined> {
    if (this.problem) return undefined;
    if (this.current?.isOpen) return this.current;
    // The start is shared, so one caller's Stop does not end it for another.
    this.starting ??= this.start().finally(() => (this.starting = undefined));
    return abortable(this.starting, signal);
  }

  async *video(signal: AbortSignal): AsyncGenerator<VideoPacket> {
    if (!(await this.control(signal)) && this.problem) throw TapwardenError.fromProblem(this.problem);
    let server: ScrcpyServer | undefined;
    const close = (): void => server?.close();
    for (const each of [signal, this.closing]) each.addEventListener('abort', close);
    try {
      server = await ScrcpyServer.start(this.shell, await this.file(signal), 'video', signal);
      this.videoProblem = undefined;
      const { stream } = await server.options.parseVideoStreamMetadata(server.reader.release());
      for await (const packet of stream.pipeThrough(server.options.createMediaStreamTransformer())) {
        yield { type: packet.type, keyframe: packet.type === 'data' && packet.keyframe, data: packet.data };
      }
      throw new Error('the video ended');
    } catch (error) {
      signal.throwIfAborted();
      const failure =
        (await server?.failure('stopped sending video', error, signal)) ?? TapwardenError.from(error);
      this.videoProblem = failure.problem;
      throw failure;
    } finally {
      for (const each of [signal, this.closing]) each.removeEventListener('abort', close);
      close();
    }
  }

  private async start(): Promise<Control | undefined> {
    const { shell, closing } = this;
    try {
      if (this.starts === MAX_STARTS)
        throw newError.SCRCPY_FAILED('scrcpy kept stopping.', 'Reconnect the phone to try again.');
      this.current = new Control(
        await ScrcpyServer.start(shell, await this.file(closing), 'control', closing),
      );
      this.starts++;
      return this.current;
    } catch (error) {
      if (!(error instanceof TapwardenError) || error.code !== 'SCRCPY_FAILED') throw error;
      this.problem = error.problem;
      return undefined;
    }
  }
}
