import { pause } from '../../../shared/abort';
import { TapwardenError } from '../../../shared/errors';
import type { Point } from '../../../shared/geometry';
import { quoted } from '../../../shared/words';
import type { Shell } from './shell';

// Short pieces keep a stopped run from typing on, and stay within old devices' 4 KB commands.
const CHARACTERS_PER_COMMAND = 100;
// Android counts two taps as a double tap if they are 40 to 300 ms apart.
const BETWEEN_TAPS_MS = 150;

/** Runs Android's `input`, which blocks for as long as its gesture lasts. */
export async function input(
  shell: Shell,
  words: (string | number)[],
  signal: AbortSignal,
  blocksMs = 0,
): Promise<void> {
  const { output, exitCode } = await shell.run(['input', ...words], { signal, timeoutMs: 20_000 + blocksMs });
  const failure = /^.*(Exception|Error)\b:.*/m.exec(output)?.[0];
  if (failure === undefined && !exitCode) return;
  throw new TapwardenError(
    'COMMAND_FAILED',
    `${shell.serial} refused the input: ${quoted(failure ?? (output || `exit code ${exitCode ?? 0}`))}.`,
    output.includes('INJECT_EVENTS')
      ? 'Turn on "USB debugging (Security settings)" in Developer options, then restart the phone.'
      : 'Try again.',
  );
}

/** One `input` takes longer than Android allows between two taps, so the second starts while the first runs. */
export async function doubleTap(shell: Shell, { x, y }: Point, signal: AbortSignal): Promise<void> {
  const tap = (): Promise<void> => input(shell, ['tap', x, y], signal);
  await Promise.all([tap(), pause(BETWEEN_TAPS_MS, signal).then(tap)]);
}

/** Takes one line of ASCII. */
export async function inputText(shell: Shell, text: string, signal: AbortSignal): Promise<void> {
  // `input text` reads %s as a space and has no escape for it, so a literal one is sent in two halves.
  const pieces = text
    .split(/(?<=%)(?=s)/)
    .flatMap((piece) => piece.match(new RegExp(`.{1,${CHARACTERS_PER_COMMAND}}`, 'g')) ?? []);
  for (const piece of pieces) await input(shell, ['text', piece.replaceAll(' ', '%s')], signal);
}
