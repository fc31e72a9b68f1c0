import { Parser } from '@devicefarmer/adbkit';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { abortable, withDeadline } from '#shared/abort';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { oneLine } from '#shared/text';
import { hasCode } from '../../../system/files';
import { deviceError, serverError, stateError } from './errors';
import { type AdbLocation, findBinary } from './location';
import { startServer } from './start';

export interface AttachedDevice {
  serial: string;
  state: string;
}

/** What reaches the services of a device: an adb server, or the link to a shared device. */
export interface AdbTransport {
  open(serial: string, service: string, signal: AbortSignal): Promise<Duplex>;
  /** Whether the device would be lost if its own network were turned off. */
  isWireless(serial: string): boolean;
}

/** The serial of a phone that adb reaches over the network. An emulator or a tunnel is on this computer. */
const WIRELESS = /^(?!localhost:|127\.|\[::1\]).*(:\d+|\._tcp\.?)$/;
const MAX_REQUEST_LENGTH = 0xffff;
// Long enough for a server to start.
const ANSWER_TIMEOUT_MS = 15_000;

/** The only interface to adb: every call is a request on a socket to its server. */
export class AdbServer implements AdbTransport {
  private starting?: Promise<void>;

  constructor(private readonly location: AdbLocation) {}

  async devices(signal: AbortSignal): Promise<AttachedDevice[]> {
    return parseDevices(await this.query('host:devices', signal).catch(this.asServerError));
  }

  /** Which server and which binary, for diagnostics. */
  async describe(signal: AbortSignal): Promise<string> {
    const { port, binaries } = this.location;
    const version = await this.query('host:version', signal).catch(this.asServerError);
    const place =
      binaries.length > 0
        ? `this computer, with ${findBinary(this.location) ?? 'no binary found'}`
        : 'another computer';
    return `1.0.${parseInt(version, 16)} on port ${port} of ${place}`;
  }

  /** Yields the whole list now and on every change. Throws when the server goes away. */
  async *track(signal: AbortSignal): AsyncGenerator<AttachedDevice[]> {
    const parser = await this.request(['host:track-devices'], signal).catch(this.asServerError);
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

  /** Returns the serial. The server says OKAY to a failure too, so its words decide. */
  async connectTo(address: string, signal: AbortSignal): Promise<string> {
    const answer = await this.query(`host:connect:${address}`, signal).catch(answerOf);
    const serial = /^(?:already )?connected to (.+)/.exec(answer)?.[1]?.trim();
    if (serial) return serial;
    const unauthorized = answer.startsWith('failed to authenticate') && stateError(address, 'unauthorized');
    if (unauthorized) throw unauthorized;
    const next =
      'Check that the phone is on the same network, with Wireless debugging on or after "adb tcpip 5555". On Android 11 and later, pair first.';
    throw newError.CONNECT_FAILED(`adb could not connect to ${address} (${oneLine(answer)}).`, next);
  }

  async pair(address: string, code: string, signal: AbortSignal): Promise<void> {
    const answer = await this.query(`host:pair:${code}:${address}`, signal).catch(answerOf);
    if (answer.startsWith('Successfully paired')) return;
    const next = answer.includes('unknown host service')
      ? 'This adb is too old to pair. Install platform-tools 30 or later, and restart its server.'
      : 'Use the address and code that "Pair device with pairing code" shows now; both change each time.';
    throw newError.PAIR_FAILED(`adb could not pair with ${address} (${oneLine(answer)}).`, next);
  }

  /** A byte stream to one of the device's services. The caller destroys it. */
  async open(serial: string, service: string, signal: AbortSignal): Promise<Duplex> {
    const parser = await this.request([`host:transport:${serial}`, service], signal).catch(
      (error: unknown) => {
        throw deviceError(error, serial);
      },
    );
    return parser.raw();
  }

  isWireless(serial: string): boolean {
    return WIRELESS.test(serial);
  }

  private async query(request: string, signal: AbortSignal): Promise<string> {
    const parser = await this.request([request], signal);
    return this.inTime(signal, async () => String(await parser.readValue())).finally(() =>
      parser.raw().destroy(),
    );
  }

  // adbkit's own commands cannot be cancelled between their requests, so a tap could follow Stop.
  private request(requests: string[], outer: AbortSignal): Promise<Parser> {
    return this.inTime(outer, async (signal) => {
      const socket = await this.connect().catch(this.asServerError);
      const parser = new Parser(socket);
      try {
        for (const request of requests) {
          signal.throwIfAborted();
          socket.write(framed(request));
          const status = await abortable(parser.readAscii(4), signal);
          if (status === 'FAIL') await abortable(parser.readError(), signal);
          if (status !== 'OKAY') throw new Error('what listens there is not adb');
        }
        return parser;
      } catch (error) {
        socket.destroy();
        throw error;
      }
    });
  }

  // adbkit's own connection would start the server with a console window, and with our pipes.
  private async connect(): Promise<Socket> {
    const { location } = this;
    try {
      return await dial(location);
    } catch (error) {
      if (!hasCode(error, 'ECONNREFUSED') || location.binaries.length === 0) throw error;
      await (this.starting ??= startServer(location).finally(() => (this.starting = undefined)));
      return dial(location);
    }
  }

  private inTime<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const onTimeout = (): Error => serverError('timed out', this.location);
    return withDeadline({ ms: ANSWER_TIMEOUT_MS, signal, onTimeout }, work);
  }

  private readonly asServerError = (error: unknown): never => {
    throw error instanceof TapwardenError ? error : serverError(error, this.location);
  };
}

async function dial({ host, port }: AdbLocation): Promise<Socket> {
  const socket = connect({ host, port, noDelay: true });
  // Later errors also reach whoever reads the socket.
  socket.on('error', () => undefined);
  await once(socket, 'connect');
  return socket;
}

/** A refusal by the server is an answer like any other. */
function answerOf(error: unknown): string {
  if (error instanceof TapwardenError) throw error;
  return messageOf(error);
}

export function framed(request: string): Buffer {
  const body = Buffer.from(request);
  if (body.length > MAX_REQUEST_LENGTH) {
    const message = `The command is ${body.length} bytes long, and adb takes ${MAX_REQUEST_LENGTH}.`;
    throw newError.COMMAND_FAILED(message, 'Send it in parts.');
  }
  return Buffer.concat([Buffer.from(body.length.toString(16).padStart(4, '0')), body]);
}

/** A serial may contain spaces, and so may a state; only the tab separates them. */
function parseDevices(list: string): AttachedDevice[] {
  return [...list.matchAll(/^(.+)\t(.+)$/gm)].map(([, serial = '', state = '']) => ({ serial, state }));
}
