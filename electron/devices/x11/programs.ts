import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { newError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import { hasCode } from '../../system/files';
import type { Environment } from '../../system/processes';
import { readUpTo } from '../../system/streams';

const TIMEOUT_MS = 15_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

type Program = 'xdotool' | 'maim' | 'xclip';

interface RunOptions {
  /** Text goes in this way, because any user of the machine can read a program's arguments. */
  input?: string;
  /** It leaves a child behind that keeps its output open. */
  lingers?: boolean;
}

/** Runs X11's usual programs on one display. */
export class Programs {
  constructor(
    readonly display: string,
    private readonly env: Environment,
  ) {}

  async run(
    program: Program,
    args: (string | number)[],
    { input, lingers }: RunOptions = {},
  ): Promise<Buffer> {
    const { PATH, HOME, XAUTHORITY } = { ...process.env, ...this.env };
    // xdotool reads its text in the locale's encoding.
    const env = { PATH, HOME, XAUTHORITY, DISPLAY: this.display, LC_ALL: 'C.UTF-8' };
    const output = lingers ? 'ignore' : 'pipe';
    const child = spawn(program, args.map(String), {
      env,
      stdio: ['pipe', output, output],
      timeout: TIMEOUT_MS,
    });
    child.stdin?.on('error', () => undefined).end(input);
    const read = async (stream: AsyncIterable<Buffer> | null): Promise<Buffer> =>
      (stream && (await readUpTo(stream, MAX_OUTPUT_BYTES))) ?? Buffer.alloc(0);
    const [[code], stdout, stderr] = await Promise.all([
      once(child, 'exit') as Promise<[number | null]>,
      read(child.stdout),
      read(child.stderr),
    ]).catch((error: unknown) => {
      if (!hasCode(error, 'ENOENT')) throw error;
      throw newError.DESKTOP_FAILED(`${program} is not installed.`, 'Install xdotool, maim and xclip.');
    });
    if (code === 0) return stdout;
    throw newError.DESKTOP_FAILED(
      `${program} failed on the display ${this.display} (${shorten(oneLine(String(stderr)), 200) || 'it gave no reason'}).`,
      'Check that an X server runs there, and that you may use it (XAUTHORITY).',
    );
  }
}
