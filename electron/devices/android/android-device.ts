import { TapwardenError } from '../../../shared/errors';
import type { Point } from '../../../shared/geometry';
import { quoted } from '../../../shared/words';
import type { Device, LaunchOptions, Reading } from '../device';
import type { AdbServer } from './adb-server';
import { Apps } from './apps';
import { ScreenReader } from './screen-reader';
import { Shell } from './shell';

const PNG_START = Buffer.from('89504e470d0a1a0a', 'hex');
const PNG_END = Buffer.from('49454e44ae426082', 'hex');
// Short pieces keep a stopped run from typing on, and stay within old devices' 4 KB commands.
const CHARACTERS_PER_COMMAND = 100;
const KEYS_PER_COMMAND = 200;

/** An Android device with nothing of ours installed on it. */
export class AndroidDevice implements Device {
  private readonly reader: ScreenReader;
  private readonly apps: Apps;

  private constructor(
    private readonly shell: Shell,
    readonly id: string,
    readonly name: string,
    readonly simulated: boolean,
  ) {
    this.reader = new ScreenReader(shell);
    this.apps = new Apps(shell);
  }

  static async open(server: AdbServer, serial: string, signal: AbortSignal): Promise<AndroidDevice> {
    const shell = await Shell.open(server, serial, signal);
    const property = async (name: string): Promise<string> =>
      (await shell.run(['getprop', name], { signal })).stdout.toString().trim();
    const [model, simulated] = await Promise.all([
      property('ro.product.model'),
      property('ro.tapwarden.simulated'),
    ]);
    return new AndroidDevice(shell, serial, model || serial, simulated === '1');
  }

  read(signal: AbortSignal): Promise<Reading> {
    return this.reader.read(signal);
  }

  async screenshot(signal: AbortSignal): Promise<Uint8Array> {
    const result = await this.shell.run(['screencap', '-p'], { signal });
    // A phone with several displays prints a warning before the picture.
    const [start, end] = [result.stdout.indexOf(PNG_START), result.stdout.lastIndexOf(PNG_END)];
    if (start >= 0 && end > start) return result.stdout.subarray(start, end + PNG_END.length);
    const said = start < 0 && result.output.trim() ? `: ${quoted(result.output)}` : '';
    throw new TapwardenError(
      'SCREENSHOT_FAILED',
      `${this.id} gave no whole screenshot${said}.`,
      'Try again. Some apps forbid screenshots.',
    );
  }

  tap({ x, y }: Point, signal: AbortSignal): Promise<void> {
    return this.input(['tap', x, y], signal);
  }

  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return this.input(['swipe', from.x, from.y, to.x, to.y, durationMs], signal, durationMs);
  }

  async pressKeys(codes: number[], signal: AbortSignal): Promise<void> {
    for (let at = 0; at < codes.length; at += KEYS_PER_COMMAND) {
      await this.input(['keyevent', ...codes.slice(at, at + KEYS_PER_COMMAND)], signal);
    }
  }

  assertTypable(text: string): void {
    if (/^[ -~]*$/.test(text)) return;
    const what = /[\r\n\t]/.test(text) ? 'a line break or a tab' : 'a character outside ASCII';
    throw new TapwardenError(
      'TEXT_UNSUPPORTED',
      `The text holds ${what}, which Android's "input" cannot type. Nothing was typed.`,
      'Type one line of ASCII, or enter this text on the phone.',
    );
  }

  async typeText(text: string, signal: AbortSignal): Promise<void> {
    this.assertTypable(text);
    // `input text` reads %s as a space and has no escape for it, so a literal one is sent in two halves.
    const pieces = text
      .split(/(?<=%)(?=s)/)
      .flatMap((piece) => piece.match(new RegExp(`.{1,${CHARACTERS_PER_COMMAND}}`, 'g')) ?? []);
    for (const piece of pieces) await this.input(['text', piece.replaceAll(' ', '%s')], signal);
  }

  findApps(name: string, signal: AbortSignal): Promise<string[]> {
    return this.apps.find(name, signal);
  }

  launch(app: string, options: LaunchOptions, signal: AbortSignal): Promise<void> {
    return this.apps.launch(app, options, signal);
  }

  private async input(words: (string | number)[], signal: AbortSignal, blocksMs = 0): Promise<void> {
    const { output, exitCode } = await this.shell.run(['input', ...words], {
      signal,
      timeoutMs: 20_000 + blocksMs,
    });
    const failure = /^.*(Exception|Error)\b:.*/m.exec(output)?.[0];
    if (failure === undefined && !exitCode) return;
    throw new TapwardenError(
      'COMMAND_FAILED',
      `${this.id} refused the input: ${quoted(failure ?? (output || `exit code ${exitCode ?? 0}`))}.`,
      output.includes('INJECT_EVENTS')
        ? 'Turn on "USB debugging (Security settings)" in Developer options, then restart the phone.'
        : 'Try again.',
    );
  }
}
