import { PassThrough } from 'node:stream';
import { slices } from '#shared/streams';
import { properties } from '../shell/system-tools';
import { ByteReader, type Channel, type Service, type Services, uint32s } from './channel';
import { listen, type Listener } from './listen';
import { FEATURES } from './services';

type Send = (command: string, arg0: number, arg1: number, payload?: Buffer) => void;

const PROTOCOL_VERSION = 0x01000001;
const MAX_PAYLOAD_BYTES = 1024 * 1024;
const BANNER = `device::${['name', 'model', 'device']
  .map((key) => `ro.product.${key}=${properties.get(`ro.product.${key}`) ?? ''};`)
  .join('')}features=${FEATURES}`;

/** Implements adbd's side of the transport, for a real `adb connect`. */
export function startAdbd(services: Services, port = 0): Promise<Listener> {
  return listen(port, (channel) => serveTransport(services, channel));
}

async function serveTransport(services: Services, { input, write }: Channel): Promise<void> {
  let checksSums = true;
  const send: Send = (command, arg0, arg1, payload = Buffer.alloc(0)) => {
    const code = Buffer.from(command).readUInt32LE();
    const checksum = checksSums ? payload.reduce((sum, byte) => sum + byte, 0) : 0;
    write(Buffer.concat([uint32s(code, arg0, arg1, payload.length, checksum, ~code), payload]));
  };
  const streams = new Map<number, Stream>();
  let [lastId, payloadLimit] = [0, 4096];
  try {
    for (;;) {
      const header = await input.take(24);
      const [theirs, ours, length] = [
        header.readUInt32LE(4),
        header.readUInt32LE(8),
        header.readUInt32LE(12),
      ];
      if (length > MAX_PAYLOAD_BYTES || header.readInt32LE(0) !== ~header.readInt32LE(20)) return;
      const payload = await input.take(length);
      const command = header.toString('latin1', 0, 4);
      if (command === 'CNXN') {
        payloadLimit = Math.max(4096, Math.min(ours, MAX_PAYLOAD_BYTES));
        send('CNXN', PROTOCOL_VERSION, MAX_PAYLOAD_BYTES, Buffer.from(BANNER));
        checksSums = theirs < PROTOCOL_VERSION;
      } else if (command === 'OPEN') {
        const service = services(payload.toString().replace(/\0[^]*$/, ''));
        const id = ++lastId;
        if (!service) send('CLSE', 0, theirs);
        else
          streams.set(
            id,
            new Stream(
              service,
              payloadLimit,
              (name, data) => send(name, id, theirs, data),
              () => streams.delete(id),
            ),
          );
      } else {
        streams.get(ours)?.receive(command, payload);
      }
    }
  } finally {
    for (const stream of streams.values()) stream.drop();
  }
}

/** One open service. Each direction may have a single unacknowledged write. */
class Stream {
  private readonly incoming = new PassThrough();
  private readonly hangUp = new AbortController();
  private readonly outgoing: Buffer[] = [];
  private awaitsAck = false;
  private finished = false;

  constructor(
    service: Service,
    payloadLimit: number,
    private readonly send: (command: string, payload?: Buffer) => void,
    private readonly forget: () => void,
  ) {
    send('OKAY');
    const write = (data: Buffer): void => {
      this.outgoing.push(...slices(data, payloadLimit));
      this.flush();
    };
    const input = new ByteReader((this.incoming as AsyncIterable<Buffer>)[Symbol.asyncIterator]());
    void service({ input, write, hangUp: this.hangUp.signal })
      .catch(() => undefined)
      .then(() => {
        this.finished = true;
        this.flush();
      });
  }

  receive(command: string, payload: Buffer): void {
    if (command === 'CLSE') this.drop();
    if (command === 'WRTE') {
      this.incoming.write(payload);
      this.send('OKAY');
    }
    if (command === 'OKAY') {
      this.awaitsAck = false;
      this.flush();
    }
  }

  drop(): void {
    this.hangUp.abort();
    this.incoming.end();
    this.forget();
  }

  private flush(): void {
    if (this.awaitsAck || this.hangUp.signal.aborted) return;
    const next = this.outgoing.shift();
    if (next) {
      this.awaitsAck = true;
      this.send('WRTE', next);
    } else if (this.finished) {
      this.send('CLSE');
      this.drop();
    }
  }
}
