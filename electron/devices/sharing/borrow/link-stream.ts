import type { Http2Stream } from 'node:http2';
import { Duplex } from 'node:stream';
import { ignore, onInputEnd, reset } from '../http2';

const CLOSE_TIMEOUT_MS = 2000;

/** A stream to a shared device that behaves as a socket does: a lost link is an error, and never an ordinary end. */
export class LinkStream extends Duplex {
  constructor(
    private readonly inner: Http2Stream,
    lost: () => Error,
  ) {
    super({ allowHalfOpen: false });
    // The error also reaches whoever reads the stream.
    this.on('error', ignore);
    inner.on('data', (chunk: Buffer) => this.destroyed || this.push(chunk) || inner.pause());
    onInputEnd(
      inner,
      () => this.push(null),
      () => this.destroy(lost()),
    );
  }

  override _read(): void {
    this.inner.resume();
  }

  override _write(chunk: Buffer, _: BufferEncoding, done: () => void): void {
    // A failure is reported on the reading side, after the output that came before it.
    this.inner.write(chunk, () => done());
  }

  override _final(done: () => void): void {
    this.inner.end();
    done();
  }

  /** An orderly end delivers the last write, and HTTP/2 limits the rate of resets. An unfinished upload is reset at once. */
  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    const { inner } = this;
    if (error || inner.writableLength > 0) reset(inner);
    else if (!inner.destroyed) {
      const timer = setTimeout(reset, CLOSE_TIMEOUT_MS, inner).unref();
      inner
        .once('close', () => clearTimeout(timer))
        .resume()
        .end();
    }
    done(error);
  }
}
