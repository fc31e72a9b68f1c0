import { Adb, type Client } from '@devicefarmer/adbkit';
import os from 'node:os';
import type { Duplex } from 'node:stream';
import { abortable, withDeadline } from '../../../shared/abort';
import { TapwardenError } from '../../../shared/errors';
import { deviceError, serverError } from './adb-errors';
import { type AdbLocation, findBinary } from './adb-location';

export interface AttachedDevice {
  serial: string;
  state: string;
}

type Connection = Awaited<ReturnType<Client['connection']>>;

const LONGEST_REQUEST = 0xffff;
// Long enough for a server to start.
const ANSWER_WITHIN_MS = 15_000;

/** The one seam to adb: everything is a request on a socket to its server. */
export class AdbServer {
  private binary: string | undefined;

  constructor(private readonly location: AdbLocation) {}

  async devices(signal: AbortSignal): Promise<AttachedDevice[]> {
    return parseDevices(await this.query('host:devices', signal).catch(this.asServerError));
  }

  /** Yields the whole list now and on every change. Throws when the server goes away. */
  async *track(signal: AbortSignal): AsyncGenerator<AttachedDevice[]> {
    const { parser } = await this.request(['host:track-devices'], signal).catch(this.asServerError);
    try {
      for (;;)
        yield parseDevices(String(await abortable(parser.readValue(), signal).catch(this.asServerError)));
    } finally {
      parser.raw().destroy();
    }
  }

  async features(serial: string, signal: AbortSignal): Promise<string[]> {
    const list = await this.query(`host-serial:${serial}:features`, signal).catch((error: unknown) => {
      throw deviceError(error, serial);
    });
    return list.split(',');
  }

  /** A byte stream to one of the device's services. The caller destroys it. */
  async open(serial: string, service: string, signal: AbortSignal): Promise<Duplex> {
    const { parser } = await this.request([`host:transport:${serial}`, service], signal).catch(
      (error: unknown) => {
        throw deviceError(error, serial);
      },
    );
    return parser.raw();
  }

  private async query(request: string, signal: AbortSignal): Promise<string> {
    const { parser } = await this.request([request], signal);
    return this.inTime(signal, async () => String(await parser.readValue())).finally(() =>
      parser.raw().destroy(),
    );
  }

  // adbkit's own commands cannot be called off between their requests, which would let a tap follow Stop.
  private request(requests: string[], outer: AbortSignal): Promise<Connection> {
    return this.inTime(outer, async (signal) => {
      const connection = await this.connect();
      const { parser } = connection;
      try {
        for (const request of requests) {
          signal.throwIfAborted();
          connection.write(framed(request));
          const status = await abortable(parser.readAscii(4), signal);
          if (status === 'FAIL') await abortable(parser.readError(), signal);
          if (status !== 'OKAY') throw new Error('what listens there is not adb');
        }
        return connection;
      } catch (error) {
        parser.raw().destroy();
        throw error;
      }
    });
  }

  private async connect(): Promise<Connection> {
    const { host, port } = this.location;
    this.binary ??= findBinary(this.location);
    // adbkit runs `bin start-server` whenever a connection is refused; the null device makes that fail.
    const client = Adb.createClient({ host, port, bin: this.binary ?? os.devNull });
    // Socket errors also reach whoever reads the socket.
    client.on('error', () => undefined);
    return Promise.resolve(client.connection()).catch(this.asServerError);
  }

  private inTime<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const onTimeout = (): Error => serverError('timed out', this.location, this.binary);
    return withDeadline({ ms: ANSWER_WITHIN_MS, signal, onTimeout }, work);
  }

  private readonly asServerError = (error: unknown): never => {
    throw error instanceof TapwardenError ? error : serverError(error, this.location, this.binary);
  };
}

function framed(request: string): Buffer {
  const body = Buffer.from(request);
  if (body.length > LONGEST_REQUEST) {
    const message = `The command is ${body.length} bytes long, and adb takes ${LONGEST_REQUEST}.`;
    throw new TapwardenError('COMMAND_FAILED', message, 'Send it in parts.');
  }
  return Buffer.concat([Buffer.from(body.length.toString(16).padStart(4, '0')), body]);
}

/** A serial may hold spaces, and so may a state; only the tab separates them. */
function parseDevices(list: string): AttachedDevice[] {
  return [...list.matchAll(/^(.+)\t(.+)$/gm)].map(([, serial = '', state = '']) => ({ serial, state }));
}
