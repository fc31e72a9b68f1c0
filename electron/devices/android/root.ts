import { TapwardenError } from '../../../shared/errors';
import type { Shell } from './shell';

/** Magisk's `su` and that of debug builds take different arguments. */
const forms: ((script: string) => string[])[] = [
  (script) => ['su', '-c', script],
  (script) => ['su', '0', 'sh', '-c', script],
];

/** The words that run a script as root. The form is found with `id`, so that the script itself runs only once. */
export async function asSuperuser(shell: Shell, script: string, signal: AbortSignal): Promise<string[]> {
  for (const form of forms) {
    // Magisk may be waiting for a tap on the phone.
    const { output } = await shell.run(form('id'), { signal, timeoutMs: 60_000 });
    if (output.includes('uid=0')) return form(script);
  }
  throw new TapwardenError(
    'SHELL_FAILED',
    `${shell.serial} does not give root to adb.`,
    'Allow it on the phone, or run the command without root.',
  );
}
