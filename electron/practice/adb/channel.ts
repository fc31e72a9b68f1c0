/** Reads exact amounts from a stream of chunks. */
export class ByteReader {
  private buffered: Buffer = Buffer.alloc(0);

  constructor(private readonly chunks: AsyncIterator<Buffer>) {}

  /** Throws if the stream ends first. */
  async take(length: number): Promise<Buffer> {
    while (this.buffered.length < length) {
      const next = await this.chunks.next();
      if (next.done) throw new Error('The stream has ended.');
      this.buffered = Buffer.concat([this.buffered, next.value]);
    }
    const taken = this.buffered.subarray(0, length);
    this.buffered = this.buffered.subarray(length);
    return taken;
  }
}

export function uint32s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  values.forEach((value, position) => bytes.writeUInt32LE(value >>> 0, position * 4));
  return bytes;
}

/** One stream between a client and a service of the phone, on either protocol. */
export interface Channel {
  input: ByteReader;
  write: (data: Buffer) => void;
  hangUp: AbortSignal;
}

/** Serves a channel, which is closed when the promise settles. */
export type Service = (channel: Channel) => Promise<void>;

/** Returns the service with this name, or undefined to refuse it. */
export type Services = (name: string) => Service | undefined;
