import { sleep } from '#shared/abort';
import { androidCodeOf } from '#shared/actions/android-keys';
import type { Chord } from '#shared/actions/keys';
import { newError, TapwardenError } from '#shared/errors';
import type { Point } from '#shared/geometry';
import { slices } from '#shared/streams';
import { quoted } from '#shared/text';
import type { Pointers } from '../../device';
import { commandLine } from '../adb/quote';
import type { Root } from '../adb/root';
import type { Injector } from './injector';

// Short pieces keep a stopped run from typing on, and stay within old devices' 4 KB commands.
const CHARACTERS_PER_COMMAND = 100;
const KEYS_PER_COMMAND = 200;
// Android counts two taps as a double tap if they are 40 to 300 ms apart.
const BETWEEN_TAPS_MS = 150;
const MODIFIER_KEYS = { ctrl: 113, shift: 59, alt: 57, meta: 117 };
const RELEASE_TIMEOUT_MS = 3000;

export const injectionRefused = (): TapwardenError =>
  newError.INPUT_REFUSED(
    'Android does not let adb touch the screen or press keys (INJECT_EVENTS).',
    'Turn on "USB debugging (Security settings)" in Developer options, then restart the phone.',
  );

/** Touches and keys through Android's `input`, which blocks for as long as its gesture lasts. */
export class ShellInput implements Injector {
  readonly fingers: Pointers = {
    most: 1,
    send: (event, _, { x, y }, signal) => this.run(['motionevent', event.toUpperCase(), x, y], signal),
    release: async (down) => {
      for (const { x, y } of down.values())
        await this.run(['motionevent', 'CANCEL', x, y], AbortSignal.timeout(RELEASE_TIMEOUT_MS)).catch(
          () => undefined,
        );
    },
  };

  constructor(private readonly root: Root) {}

  tap({ x, y }: Point, signal: AbortSignal): Promise<void> {
    return this.run(['tap', x, y], signal);
  }

  /** One `input` takes longer than Android allows between two taps, so the second starts while the first runs. */
  async doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    const tap = (): Promise<void> => this.tap(point, signal);
    await Promise.all([tap(), sleep(BETWEEN_TAPS_MS, signal).then(tap)]);
  }

  drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.run(['draganddrop', from.x, from.y, to.x, to.y, durationMs], signal, durationMs);
  }

  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.run(['swipe', from.x, from.y, to.x, to.y, durationMs], signal, durationMs);
  }

  async pressKeys(codes: number[], signal: AbortSignal): Promise<void> {
    for (const some of slices(codes, KEYS_PER_COMMAND)) await this.run(['keyevent', ...some], signal);
  }

  pressChord({ held, key }: Chord, signal: AbortSignal): Promise<void> {
    return this.run(
      ['keycombination', ...held.map((name) => MODIFIER_KEYS[name]), androidCodeOf(key)],
      signal,
    );
  }

  async typeKeys(text: string, signal: AbortSignal): Promise<void> {
    // `input text` reads %s as a space and has no escape for it, so a literal one is sent in two halves.
    const pieces = text.split(/(?<=%)(?=s)/).flatMap((piece) => [...slices(piece, CHARACTERS_PER_COMMAND)]);
    for (const piece of pieces) await this.run(['text', piece.replaceAll(' ', '%s')], signal);
  }

  private async run(args: (string | number)[], signal: AbortSignal, blocksMs = 0): Promise<void> {
    const words = ['input', ...args];
    // Input that was refused did nothing, so it is safe to try as root.
    const mode = (await this.root.deviceMode()) ?? 'auto';
    const { output, exitCode } = await this.root.run(
      { words, script: commandLine(words), mode },
      { signal, timeoutMs: 20_000 + blocksMs },
    );
    if (output.includes('INJECT_EVENTS')) throw injectionRefused();
    if (output.includes('Unknown command')) {
      const message = `This version of Android has no "input ${args[0] ?? ''}".`;
      throw newError.SHELL_FAILED(message, 'Use another action, or make scrcpy available.');
    }
    const failure = /^.*(Exception|Error)\b:.*/m.exec(output)?.[0];
    if (failure === undefined && !exitCode) return;
    const message = `The device refused the input: ${quoted(failure ?? (output || `exit code ${exitCode ?? 0}`))}.`;
    throw newError.COMMAND_FAILED(message, 'Try again.');
  }
}
