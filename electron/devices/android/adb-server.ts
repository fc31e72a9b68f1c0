import { Adb, type Client } from '@devicefarmer/adbkit';
import os from 'node:os';
import type { Duplex } from 'node:stream';
import { abortable, withDeadline } from '../../../shared/abort';
import { messageOf, TapwardenError } from '../../../shared/errors';
import { oneLine } from '../../../shared/words';
import { deviceError, serverError, stateError } from './adb-errors';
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

  /** Which server and which binary, for diagnostics. */
  async describe(signal: AbortSignal): Promise<string> {
    const { port, binaries } = this.location;
    const version = await this.query('host:version', signal).catch(this.asServerError);
    const place =
      binaries.length > 0 ? `this computer, with ${this.binary ?? 'no binary found'}` : 'another computer';
    return `1.0.${parseInt(version, 16)} on port ${port} of ${place}`;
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

  /** Gives the serial. The server says OKAY to a failure too, so its words decide. */
  async connectTo(address: string, signal: AbortSignal): Promise<string> {
    const answer = await this.query(`host:connect:${address}`, signal).catch(answerOf);
    const serial = /^(?:already )?connected to (.+)/.exec(answer)?.[1]?.trim();
    if (serial) return serial;
    const unauthorized = answer.startsWith('failed to authenticate') && stateError(address, 'unauthorized');
    if (unauthorized) throw unauthorized;
    const next =
      'Check that the phone is on the same network, with Wireless debugging on or after "adb tcpip 5555". On Android 11 and later, pair first.';
    throw new TapwardenError(
      'CONNECT_FAILED',
      `adb could not connect to ${address} (${oneLine(answer)}).`,
      next,
    );
  }

  async pair(address: string, code: string, signal: AbortSignal): Promise<void> {
    const answer = await this.query(`host:pair:${code}:${address}`, signal).catch(answerOf);
    if (answer.startsWith('Successfully paired')) return;
    const next = answer.includes('unknown host service')
      ? 'This adb is too old to pair. Install platform-tools 30 or later, and restart its server.'
      : 'Use the address and code that "Pair device with pairing code" shows now; both change each time.';
    throw new TapwardenError('PAIR_FAILED', `adb could not pair with ${address} (${oneLine(answer)}).`, next);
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

/** A refusal by the server is an answer like any other. */
function answerOf(error: unknown): string {
  if (error instanceof TapwardenError) throw error;
  return messageOf(error);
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
