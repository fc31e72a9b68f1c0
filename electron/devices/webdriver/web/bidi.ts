import { EventEmitter, once } from 'node:events';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { abortable } from '#shared/abort';
import { newError } from '#shared/errors';

const TIMEOUT_MS = 15_000;

const messageSchema = z.object({
  id: z.number().nullish(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.string().optional(),
  message: z.string().optional(),
});

/** WebDriver BiDi: the socket on which a browser reports its console, its errors and its requests. */
export class Bidi extends EventEmitter<Record<string, [unknown]>> {
  private readonly waiting = new Map<number, (reply: z.infer<typeof messageSchema>) => void>();
  private lastId = 0;

  /** The socket closes when `ended` aborts. */
  static async open(url: string, headers: Record<string, string>, ended: AbortSignal): Promise<Bidi> {
    const { WebSocket } = await import('ws');
    const socket = new WebSocket(url, { headers, handshakeTimeout: TIMEOUT_MS });
    const bidi = new Bidi(socket);
    ended.addEventListener('abort', () => socket.terminate());
    await once(socket, 'open');
    return bidi;
  }

  private constructor(private readonly socket: WebSocket) {
    super();
    socket.on('error', () => undefined);
    socket.on('close', () =>
      this.waiting.forEach((answer) => answer({ error: 'the connection has closed' })),
    );
    socket.on('message', (data: Buffer) => this.receive(data.toString()));
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  async send(method: string, params: object): Promise<unknown> {
    const id = ++this.lastId;
    const reply = new Promise<z.infer<typeof messageSchema>>((resolve) => {
      this.waiting.set(id, resolve);
      this.socket.send(
        JSON.stringify({ id, method, params }),
        (failure) => failure && resolve({ error: failure.message }),
      );
    });
    const {
      result,
      error,
      message = error,
    } = await abortable(reply, AbortSignal.timeout(TIMEOUT_MS))
      .catch((): z.infer<typeof messageSchema> => ({ error: 'it did not answer' }))
      .finally(() => this.waiting.delete(id));
    if (error === undefined) return result;
    throw newError.WEBDRIVER_FAILED(
      `The browser refused ${method}: ${message ?? ''}.`,
      'Update the browser and its driver.',
    );
  }

  private receive(text: string): void {
    let message: z.infer<typeof messageSchema>;
    try {
      message = messageSchema.parse(JSON.parse(text));
    } catch {
      return;
    }
    if (typeof message.id === 'number') this.waiting.get(message.id)?.(message);
    else if (message.method?.includes('.')) this.emit(message.method, message.params);
  }
}
