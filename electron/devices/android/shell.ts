import type { Duplex } from 'node:stream';
import { withDeadline } from '../../../shared/abort';
import { TapwardenError } from '../../../shared/errors';
import { chunksUpTo } from '../../../shared/streams';
import { disconnected } from './adb-errors';
import type { AdbServer } from './adb-server';
import { commandLine } from './quote';

export interface ShellResult {
  stdout: Buffer;
  stderr: string;
  /** Both streams as text, because Android's tools put their errors on either. */
  output: string;
  /** Unknown without the second shell protocol. */
  exitCode?: number;
}

export interface RunOptions {
  signal: AbortSignal;
  timeoutMs?: number;
  /** Runs it on a terminal: one merged stream and no exit code, but `/dev/tty` exists. */
  terminal?: boolean;
}

const LARGEST_OUTPUT = 64 * 1024 * 1024;
const [STDOUT, STDERR, EXIT] = [1, 2, 3];

/** Runs commands on one device, each over its own socket to the adb server. */
export class Shell {
  constructor(
    private readonly server: AdbServer,
    readonly serial: string,
    private readonly hasExitCodes: boolean,
  ) {}

  static async open(server: AdbServer, serial: string, signal: AbortSignal): Promise<Shell> {
    return new Shell(server, serial, (await server.features(serial, signal)).includes('shell_v2'));
  }

  async run(words: (string | number)[], options: RunOptions): Promise<ShellResult> {
    const { signal, timeoutMs = 20_000, terminal = false } = options;
    const framed = this.hasExitCodes && !terminal;
    const service = `${framed ? 'shell,v2,raw' : 'exec'}:${commandLine(words)}`;
    // Only the program is named: its arguments may be secret.
    const program = String(words[0]);
    const onTimeout = (): Error =>
      new TapwardenError(
        'DEVICE_TIMEOUT',
        `${this.serial} did not finish "${program}" within ${Math.round(timeoutMs / 1000)} s.`,
        'Check that the device responds, then try again.',
      );
    const bytes = await withDeadline({ ms: timeoutMs, signal, onTimeout }, (inTime) =>
      this.readAll(service, program, inTime),
    );
    return framed ? this.unframe(bytes) : { stdout: bytes, stderr: '', output: bytes.toString() };
  }

  /** A byte stream to another of the device's services. The caller destroys it. */
  openService(service: string, signal: AbortSignal): Promise<Duplex> {
    return this.server.open(this.serial, service, signal);
  }

  /** One of Android's secure settings. */
  async setting(name: string, signal: AbortSignal): Promise<string | undefined> {
    const value = (await this.run(['settings', 'get', 'secure', name], { signal })).stdout.toString().trim();
    return value === 'null' || value === '' ? undefined : value;
  }

  async putSetting(name: string, value: string, signal: AbortSignal): Promise<void> {
    await this.run(['settings', 'put', 'secure', name, value], { signal });
  }

  private async readAll(service: string, program: string, signal: AbortSignal): Promise<Buffer> {
    const socket = await this.openService(service, signal);
    // Closing the stream hangs up on the command, so a stopped dump does not run on.
    signal.addEventListener('abort', () => socket.destroy(), { once: true });
    const chunks = await chunksUpTo<Buffer>(socket, LARGEST_OUTPUT).catch(() => {
      throw disconnected(this.serial);
    });
    if (!chunks) {
      throw new TapwardenError(
        'COMMAND_FAILED',
        `"${program}" printed more than 64 MB.`,
        'Restart the device.',
      );
    }
    return Buffer.concat(chunks);
  }

  private unframe(bytes: Buffer): ShellResult {
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    for (let at = 0; at + 5 <= bytes.length;) {
      const end = at + 5 + bytes.readUInt32LE(at + 1);
      const data = bytes.subarray(at + 5, end);
      if (bytes[at] === STDOUT) stdout.push(data);
      if (bytes[at] === STDERR) stderr.push(data);
      if (bytes[at] === EXIT && data.length > 0) {
        const out = Buffer.concat(stdout);
        return {
          stdout: out,
          stderr: Buffer.concat(stderr).toString(),
          exitCode: data[0],
          get output() {
            return Buffer.concat([out, ...stderr]).toString();
          },
        };
      }
      at = end;
    }
    // An unplugged device ends the stream quietly; only the missing exit code shows it.
    throw disconnected(this.serial);
  }
}
