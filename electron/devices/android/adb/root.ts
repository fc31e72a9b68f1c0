import type { Readable } from 'node:stream';
import type { RootMode } from '#shared/devices';
import { newError } from '#shared/errors';
import type { Shell, ShellOptions, ShellResult } from './shell';

type Form = (script: string) => string[];

/** Magisk's `su` and that of debug builds take different arguments. */
const forms: Form[] = [(script) => ['su', '-c', script], (script) => ['su', '0', 'sh', '-c', script]];

const DENIED = /Permission denied|Permission Denial|Operation not permitted|SecurityException/;

/** Runs commands with or without root, as a mode says. */
export class Root {
  private form?: Form;

  constructor(
    private readonly shell: Shell,
    /** The mode in the device's profile, if it has one. */
    readonly deviceMode: () => Promise<RootMode | undefined>,
  ) {}

  /** `words` runs the script as adb's own user. */
  async run(
    { script, words, mode }: { script: string; words: (string | number)[]; mode: RootMode },
    options: Omit<ShellOptions, 'stdin'> & { stdin?: () => Readable },
  ): Promise<ShellResult> {
    const { shell } = this;
    const stdin = options.stdin?.();
    if (mode === 'required') {
      const form = await this.findForm(options.signal);
      if (form) return shell.run(form(script), { ...options, stdin });
      throw newError.SHELL_FAILED(
        `${shell.serial} does not give root to adb.`,
        'Allow it on the phone, or run the command without root.',
      );
    }
    const result = await shell.run(words, { ...options, stdin });
    if (mode === 'never' || result.exitCode === 0 || !DENIED.test(result.stderr || result.output))
      return result;
    const again = options.stdin?.();
    // What came through a pipe cannot be read twice.
    const form = again?.readableDidRead ? undefined : await this.findForm(options.signal);
    return form ? shell.run(form(script), { ...options, stdin: again }) : result;
  }

  /** The form is found with `id`, so that a script is never the thing that is tried. */
  private async findForm(signal: AbortSignal): Promise<Form | undefined> {
    for (const form of this.form ? [] : forms) {
      // Magisk may be waiting for a tap on the phone.
      const { output } = await this.shell.run(form('id'), { signal, timeoutMs: 60_000 });
      if (output.includes('uid=0')) return (this.form = form);
    }
    return this.form;
  }
}
