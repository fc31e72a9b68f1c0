import { ScrcpyControlMessageSerializer } from '@yume-chan/scrcpy';
import { abortable, sleep, withDeadline } from '#shared/abort';
import { newError } from '#shared/errors';
import type { ScrcpyServer } from './server';

// The library has no method for this message.
const GET_CLIPBOARD = Uint8Array.of(8, 0);
const DEVICE_NAME_BYTES = 64;
const CLIPBOARD_REPLY_MS = 1000;
const ACK_TIMEOUT_MS = 5000;
const REFUSAL_TIMEOUT_MS = 250;

export class Control {
  readonly messages: ScrcpyControlMessageSerializer;
  hasTakenInput = false;
  private onClipboard?: (text: string) => void;
  private sequence = 0n;

  constructor(private readonly server: ScrcpyServer) {
    this.messages = new ScrcpyControlMessageSerializer(server.options);
    void Promise.race([this.readMessages(), this.drainClipboard()])
      .catch(() => undefined)
      .then(() => server.close());
  }

  get isOpen(): boolean {
    return !this.server.ended.aborted;
  }

  /** Android's refusal to inject shows only in what the server prints. */
  get refusesInput(): boolean {
    return this.server.output.includes('INJECT_EVENTS');
  }

  /** Waits to see whether Android accepted the input just sent. */
  async tookInput(signal: AbortSignal): Promise<boolean> {
    await sleep(REFUSAL_TIMEOUT_MS, signal);
    return (this.hasTakenInput = !this.refusesInput);
  }

  async send(message: Uint8Array, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const written = new Promise<void>((resolve, reject) =>
      this.server.socket.write(message, (error) => (error ? reject(error) : resolve())),
    );
    await this.unlessLost(written, signal);
  }

  /** Undefined if it contains no text, which the server shows only by not answering. */
  async readClipboard(signal: AbortSignal): Promise<string | undefined> {
    const reply = new Promise<string>((resolve) => (this.onClipboard = resolve));
    await this.send(GET_CLIPBOARD, signal);
    return this.unlessLost(
      Promise.race([reply, sleep(CLIPBOARD_REPLY_MS, signal).then(() => undefined)]),
      signal,
    );
  }

  async writeClipboard(content: string, signal: AbortSignal): Promise<void> {
    const request = { sequence: ++this.sequence, paste: false, content };
    const [message, acknowledged] = this.messages.setClipboard(request) as [Uint8Array, Promise<void>];
    await this.send(message, signal);
    const deadline = { ms: ACK_TIMEOUT_MS, signal, onTimeout: () => new Error('it did not answer') };
    await this.unlessLost(
      withDeadline(deadline, () => acknowledged),
      signal,
    );
  }

  close(): void {
    this.server.close();
  }

  private async unlessLost<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
    try {
      return await abortable(abortable(work, this.server.ended), signal);
    } catch (error) {
      signal.throwIfAborted();
      this.close();
      const { message } = await this.server.failure('stopped during the action', error, signal);
      throw newError.ACTION_INTERRUPTED(
        message,
        'Nothing was sent again. Look at the screen to see what arrived.',
      );
    }
  }

  private async readMessages(): Promise<void> {
    const { reader, options } = this.server;
    await reader.readExactly(DEVICE_NAME_BYTES);
    for (;;) await options.deviceMessageParsers.parse((await reader.readExactly(1))[0] ?? 0, reader);
  }

  /** Unread, the second clipboard message would block every acknowledgement behind it. */
  private async drainClipboard(): Promise<void> {
    for await (const text of this.server.options.clipboard ?? []) this.onClipboard?.(text);
  }
}
