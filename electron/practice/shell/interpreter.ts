import { FileError } from '../files';
import { appTools } from './app-tools';
import { expand, type Scope } from './expand';
import { logTools } from './log-tools';
import { screenTools } from './screen-tools';
import { type Command, parseScript, ShellSyntaxError } from './syntax';
import { systemTools } from './system-tools';
import { type Call, fail, operands, type Output, valueAfter } from './tool';
import { unixTools } from './unix-tools';

export interface Streams {
  stdout: (data: Buffer) => void;
  stderr: (data: Buffer) => void;
}

export interface Session extends Pick<Call, 'phone' | 'terminal' | 'hangUp'> {
  /** That many bytes of standard input, or all that the client sends. */
  readInput?: (length?: number) => Promise<Buffer>;
}

const SH = '/system/bin/sh';
const tools = new Map(
  Object.entries({ ...unixTools, ...screenTools, ...appTools, ...systemTools, ...logTools }),
);
const OPERANDS_BEFORE_FILE = new Map(Object.entries({ cat: 0, sh: 0, grep: 1, head: 1 }));
const discard = (): void => undefined;

/** One shell process on the practice phone. */
export class Interpreter {
  hasExited = false;
  private readonly variables = new Map([
    ['HOME', '/'],
    ['USER', 'shell'],
    ['EXTERNAL_STORAGE', '/sdcard'],
    ['?', '0'],
  ]);

  constructor(private readonly session: Session) {}

  /** Returns the exit code. */
  async run(script: string, streams: Streams): Promise<number> {
    let commands: Command[];
    try {
      commands = parseScript(script);
    } catch (error) {
      if (!(error instanceof ShellSyntaxError)) throw error;
      streams.stderr(Buffer.from(`${SH}: syntax error: ${error.message}\n`));
      return 1;
    }

    let status = 0;
    let piped: Buffer[] = [];
    let skips = false;
    for (const [position, command] of commands.entries()) {
      if (this.hasExited) break;
      this.session.hangUp.throwIfAborted();
      const { after } = command;
      if (after !== '|') skips = (after === '&&' && status !== 0) || (after === '||' && status === 0);
      if (skips) continue;
      const stdin = after === '|' ? Buffer.concat(piped) : undefined;
      const next: Buffer[] = (piped = []);
      const stdout =
        commands[position + 1]?.after === '|' ? (data: Buffer) => next.push(data) : streams.stdout;
      status = await this.execute(command, stdin, { ...streams, stdout });
      this.variables.set('?', String(status));
    }
    return status;
  }

  private async execute(
    { words, redirects }: Command,
    piped: Buffer | undefined,
    outer: Streams,
  ): Promise<number> {
    const { files } = this.session.phone;
    const scope: Scope = {
      variables: this.variables,
      files,
      capture: (script) => this.capture(script, outer),
    };
    const argv: string[] = [];
    for (const word of words) argv.push(...(await expand(word, scope)));

    const streams = { ...outer };
    let stdin = piped;
    try {
      for (const { operator, target } of redirects) {
        const [path = ''] = await expand(target, scope);
        const stream = operator.startsWith('2') ? 'stderr' : 'stdout';
        if (operator.endsWith('<')) stdin = path === '/dev/null' ? Buffer.alloc(0) : files.read(path);
        else if (operator.endsWith('&')) streams[stream] = streams[path === '2' ? 'stderr' : 'stdout'];
        else streams[stream] = this.sinkFor(path, operator.endsWith('>>'));
      }
      const { stdout = '', stderr = '', exitCode = 0 } = await this.invoke(argv, stdin, streams);
      if (stdout.length > 0) streams.stdout(Buffer.from(stdout));
      if (stderr.length > 0) streams.stderr(Buffer.from(stderr));
      return exitCode;
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      outer.stderr(Buffer.from(`${SH}: ${argv[0] ?? ''}: ${error.message}\n`));
      return 1;
    }
  }

  private async invoke(argv: string[], given: Buffer | undefined, streams: Streams): Promise<Output> {
    const [name, ...args] = argv;
    if (name === undefined) return {};
    const [, variable, value = ''] = /^([A-Za-z_]\w*)=([^]*)$/.exec(name) ?? [];
    if (variable !== undefined) this.variables.set(variable, value);
    if (variable !== undefined || name === 'export' || name === 'exec')
      return this.invoke(args, given, streams);
    if (name === 'exit') {
      this.hasExited = true;
      return { exitCode: Number(args[0] ?? this.variables.get('?')) & 0xff };
    }
    const program = name.replace(/^\/system\/bin\//, '');
    // The client's input is waited for only by a program that would read it.
    const reads = operands(args).length <= (OPERANDS_BEFORE_FILE.get(program) ?? -1);
    const apkSize = args.includes('install') ? Number(valueAfter(args, '-S')) || undefined : undefined;
    const stdin =
      given ?? (reads || apkSize ? await this.session.readInput?.(apkSize) : undefined) ?? Buffer.alloc(0);
    if (program === 'sh') {
      const script =
        args[0] === '-c' ? (args[1] ?? '') : String(args[0] ? this.session.phone.files.read(args[0]) : stdin);
      return { exitCode: await new Interpreter(this.session).run(script, streams) };
    }
    const tool = tools.get(program);
    if (!tool) return fail(`${SH}: ${name}: inaccessible or not found`, 127);
    const call = { ...this.session, args, stdin, variables: this.variables, write: streams.stdout };
    return this.session.phone.transact(() => tool(call));
  }

  private sinkFor(path: string, appends: boolean): (data: Buffer) => void {
    const { files } = this.session.phone;
    if (path === '/dev/null') return discard;
    if (!appends || !files.stat(path)) files.write(path, Buffer.alloc(0));
    return (data) => files.write(path, Buffer.concat([files.read(path), data]));
  }

  private async capture(script: string, { stderr }: Streams): Promise<string> {
    const chunks: Buffer[] = [];
    await this.run(script, { stdout: (data) => chunks.push(data), stderr });
    return Buffer.concat(chunks).toString();
  }
}
