import { type Duplex, type Readable, Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import { abortable, withDeadline } from '#shared/abort';
import { newError } from '#shared/errors';
import { slices } from '#shared/streams';
import { failureIn } from './command-failure';
import { disconnected } from './errors';
import { commandLine } from './quote';
import type { AdbServer, AdbTransport } from './server';
import { doneWith } from './temp-files';

export interface ShellResult {
  stdout: Buffer;
  stderr: string;
  /** Both streams as text, because Android's tools put their errors on either. */
  output: string;
  /** Missing for a command that runs on a terminal. */
  exitCode?: number;
}

export interface ShellOptions {
  signal: AbortSignal;
  timeoutMs?: number;
  /** Runs it on a terminal: one merged stream and no exit code, but `/dev/tty` exists. */
  terminal?: boolean;
  /** Not for a terminal. */
  stdin?: Readable;
  /** In place of the usual limit on what it prints. */
  limit?: OutputLimit;
}

/** The command is ended as soon as it has sent more. */
export interface OutputLimit {
  bytes: number;
  refusal: () => Error;
}

type SettingsTable = 'secure' | 'system' | 'global';

/** Without a value, the setting is deleted. */
export const settingCommand = (table: string, name: string, value: string | undefined): string[] =>
  value === undefined ? ['settings', 'delete', table, name] : ['settings', 'put', table, name, value];

const usualLimit = (program: string): OutputLimit => ({
  bytes: 64 * 1024 * 1024,
  refusal: () =>
    newError.COMMAND_FAILED(`"${program}" printed more than 64 MB.`, 'Write it to a file, and pull that.'),
});

const [STDIN, STDOUT, STDERR, EXIT, CLOSE_STDIN] = [0, 1, 2, 3, 4];
// Older devices read a packet into a buffer of 4 KB.
const MAX_PACKET_BYTES = 4000;

function packet(id: number, data: Buffer = Buffer.alloc(0)): Buffer {
  const header = Buffer.of(id, 0, 0, 0, 0);
  header.writeUInt32LE(data.length, 1);
  return Buffer.concat([header, data]);
}

const stdinPackets = (): Transform =>
  new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (const piece of slices(chunk, MAX_PACKET_BYTES)) this.push(packet(STDIN, piece));
      done();
    },
    flush: (done) => done(null, packet(CLOSE_STDIN)),
  });

/** Runs commands on one device, each over its own socket to the adb server. */
export class Shell {
  private removals: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly server: AdbTransport,
    readonly serial: string,
  ) {}

  static async open(server: AdbServer, serial: string, signal: AbortSignal): Promise<Shell> {
    if ((await server.features(serial, signal)).includes('shell_v2')) return new Shell(server, serial);
    const message = `${serial} gives no exit codes, so a command that fails would go unnoticed.`;
    throw newError.COMMAND_FAILED(message, 'Use a device with Android 7 or later.');
  }

  get isWireless(): boolean {
    return this.server.isWireless(this.serial);
  }

  async run(words: (string | number)[], options: ShellOptions): Promise<ShellResult> {
    const { signal, timeoutMs = 20_000, terminal = false } = options;
    const service = `${terminal ? 'exec' : 'shell,v2,raw'}:${commandLine(words)}`;
    // Only the program is named: its arguments may be secret.
    const program = String(words[0]);
    const onTimeout = (): Error =>
      newError.DEVICE_TIMEOUT(
        `${this.serial} did not finish "${program}" within ${Math.round(timeoutMs / 1000)} s.`,
        'Check that the device responds, then try again.',
      );
    const bytes = await withDeadline({ ms: timeoutMs, signal, onTimeout }, (inTime) =>
      this.readAll(service, options.limit ?? usualLimit(program), options.stdin, inTime),
    );
    return terminal ? { stdout: bytes, stderr: '', output: bytes.toString() } : this.unframe(bytes);
  }

  /** What a command printed. Throws if it failed, so that a failure is never taken for an empty answer. */
  async output(words: (string | number)[], options: ShellOptions): Promise<string> {
    const result = await this.run(words, options);
    const failure = failureIn(result, words.slice(0, 2).join(' '));
    if (failure) throw failure;
    return result.stdout.toString();
  }

  dumpsys(words: string[], signal: AbortSignal): Promise<string> {
    return this.output(['dumpsys', ...words], { signal });
  }

  /** Names the current user. Without it, package commands cover all users, and fail on one that the shell may not access. */
  async user(signal: AbortSignal): Promise<['--user', string]> {
    const result = await this.run(['am', 'get-current-user'], { signal });
    const user = /^\d+$/m.exec(result.stdout.toString().trim())?.[0];
    // Old versions of Android do not have the command.
    const failure =
      (user ?? /unknown command/i.test(result.output)) ? undefined : failureIn(result, 'am get-current-user');
    if (failure) throw failure;
    return ['--user', user ?? '0'];
  }

  /** A byte stream to another of the device's services. The caller destroys it. */
  openService(service: string, signal: AbortSignal): Promise<Duplex> {
    return this.server.open(this.serial, service, signal);
  }

  /** Throws if the device is disconnected. Until this check, a closed service and a pulled cable look the same. */
  async assertAttached(signal: AbortSignal): Promise<void> {
    await this.run(['true'], { signal });
  }

  /** Removes one of our files. After Stop it does so in the background. Never rejects. */
  async discard(file: string, stop?: AbortSignal): Promise<void> {
    doneWith(file);
    const removal = this.run(['rm', '-f', file], {
      signal: new AbortController().signal,
      timeoutMs: 3000,
    }).catch(() => undefined);
    this.removals = Promise.all([this.removals, removal]).then(() => undefined);
    await (stop ? abortable(removal, stop).catch(() => undefined) : removal);
  }

  /** Resolves when no file is still being removed. */
  idle(): Promise<unknown> {
    return this.removals;
  }

  async setting(
    name: string,
    signal: AbortSignal,
    table: SettingsTable = 'secure',
  ): Promise<string | undefined> {
    const value = (await this.output(['settings', 'get', table, name], { signal })).trim();
    return value === 'null' || value === '' ? undefined : value;
  }

  async putSetting(
    name: string,
    value: string | undefined,
    signal: AbortSignal,
    table: SettingsTable = 'secure',
  ): Promise<void> {
    await this.output(settingCommand(table, name, value), { signal });
  }

  private async readAll(
    service: string,
    limit: OutputLimit,
    stdin: Readable | undefined,
    signal: AbortSignal,
  ): Promise<Buffer> {
    const socket = await this.openService(service, signal);
    stdin?.pipe(stdinPackets()).pipe(socket, { end: false });
    // Closing the stream ends the command, so a stopped dump does not continue.
    signal.addEventListener('abort', () => socket.destroy(), { once: true });
    const chunks: Buffer[] = [];
    let size = 0;
    socket.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) > limit.bytes) socket.destroy();
      else chunks.push(chunk);
    });
    // A command may end before it has read its input, which breaks the stream after all its output has come.
    const broke = await finished(socket, { writable: false }).then(
      () => false,
      () => true,
    );
    stdin?.unpipe();
    socket.destroy();
    if (size > limit.bytes) throw limit.refusal();
    if (broke && !stdin) throw disconnected(this.serial);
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
