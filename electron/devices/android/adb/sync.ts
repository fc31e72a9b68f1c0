import { Parser } from '@devicefarmer/adbkit';
import type { Duplex } from 'node:stream';
import { withDeadline } from '#shared/abort';
import { newError } from '#shared/errors';
import { slices } from '#shared/streams';
import { disconnected } from './errors';
import type { Shell } from './shell';

export type Kind = 'file' | 'folder' | 'other';

export const CHUNK = 64 * 1024;
const MAX_SILENCE_MS = 60_000;

const kindOf = (mode: number): Kind =>
  (({ 0o100000: 'file', 0o040000: 'folder' }) as const)[mode & 0o170000] ?? 'other';

/**
 * adb's file transfer protocol. adbkit's own client ignores back-pressure when it sends, and ends a download
 * before it reports that it failed.
 */
export class Sync {
  private readonly parser: Parser;

  private constructor(
    private readonly socket: Duplex,
    private readonly serial: string,
    private readonly signal: AbortSignal,
  ) {
    this.parser = new Parser(socket);
  }

  static async use<T>(shell: Shell, signal: AbortSignal, work: (sync: Sync) => Promise<T>): Promise<T> {
    const socket = await shell.openService('sync:', signal);
    try {
      return await work(new Sync(socket, shell.serial, signal));
    } finally {
      socket.destroy();
    }
  }

  /** Undefined if nothing is there. A link to a folder, such as /sdcard, counts as that folder. */
  async kind(path: string): Promise<Kind | undefined> {
    const modeOf = async (name: string): Promise<number> => {
      await this.request('STAT', name);
      const answer = await this.read(16);
      this.idOf(answer, 'STAT');
      return answer.readUInt32LE(4);
    };
    const mode = await modeOf(path);
    if (mode === 0) return undefined;
    return kindOf(mode) === 'other' && kindOf(await modeOf(`${path}/`)) === 'folder'
      ? 'folder'
      : kindOf(mode);
  }

  async list(folder: string): Promise<{ name: string; kind: Kind }[]> {
    await this.request('LIST', folder);
    const entries: { name: string; kind: Kind }[] = [];
    for (
      let head = await this.read(20);
      this.idOf(head, 'DENT', 'DONE') === 'DENT';
      head = await this.read(20)
    ) {
      const name = String(await this.read(head.readUInt32LE(16)));
      if (name !== '.' && name !== '..') entries.push({ name, kind: kindOf(head.readUInt32LE(4)) });
    }
    return entries;
  }

  async *receive(path: string): AsyncGenerator<Buffer> {
    await this.request('RECV', path);
    for (;;) {
      const [id, length] = await this.answer(path, 'DATA', 'DONE');
      if (id === 'DONE') return;
      yield await this.read(length);
    }
  }

  /** Each chunk may be `CHUNK` long. */
  async send(
    path: string,
    mode: number,
    modified: Date,
    chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  ): Promise<void> {
    await this.request('SEND', `${path},${mode}`);
    for await (const chunk of chunks) await this.write('DATA', chunk.length, chunk);
    await this.write('DONE', Math.floor(modified.getTime() / 1000));
    await this.answer(path, 'OKAY');
  }

  /** A small file that only adb's user can read. */
  sendBytes(path: string, bytes: Buffer): Promise<void> {
    return this.send(path, 0o100600, new Date(), slices(bytes, CHUNK));
  }

  private async answer(path: string, ...expected: string[]): Promise<[id: string, length: number]> {
    const head = await this.read(8);
    const [id, length] = [this.idOf(head, 'FAIL', ...expected), head.readUInt32LE(4)];
    if (id !== 'FAIL') return [id, length];
    const message = `The device refused ${path} (${String(await this.read(length))}).`;
    throw newError.TRANSFER_FAILED(message, 'adb may write under /sdcard and /data/local/tmp.');
  }

  /** An answer that is not understood must not pass for the end of a whole file. */
  private idOf(head: Buffer, ...expected: string[]): string {
    const id = head.toString('latin1', 0, 4);
    if (expected.includes(id)) return id;
    const message = `${this.serial} sent an unexpected answer during a transfer.`;
    throw newError.TRANSFER_FAILED(message, 'Check the connection, then try again.');
  }

  private request(id: string, text: string): Promise<void> {
    return this.write(id, Buffer.byteLength(text), Buffer.from(text));
  }

  private write(id: string, value: number, data: Buffer = Buffer.alloc(0)): Promise<void> {
    const head = Buffer.alloc(8, id);
    head.writeUInt32LE(value >>> 0, 4);
    // A failed write is left for the next read, which may still find the device's reason.
    return this.inTime(
      () => new Promise((resolve) => this.socket.write(Buffer.concat([head, data]), () => resolve())),
    );
  }

  private read(length: number): Promise<Buffer> {
    return this.inTime(async () => {
      if (length > CHUNK || (this.socket.destroyed && this.socket.readableLength < length))
        throw disconnected(this.serial);
      return Promise.resolve(this.parser.readBytes(length)).catch(() =>
        Promise.reject(disconnected(this.serial)),
      );
    });
  }

  private inTime<T>(work: () => Promise<T>): Promise<T> {
    const onTimeout = (): Error =>
      newError.DEVICE_TIMEOUT(
        `The transfer with ${this.serial} stalled.`,
        'Check the connection, then try again.',
      );
    return withDeadline({ ms: MAX_SILENCE_MS, signal: this.signal, onTimeout }, work);
  }
}
