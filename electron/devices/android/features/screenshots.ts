import { newError, TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';
import { readUpTo } from '../../../system/streams';
import type { Shell } from '../adb/shell';
import { Sync } from '../adb/sync';
import { tempFile } from '../adb/temp-files';
import { focusedWindow } from '../hierarchy/window-manager';
import { parseMainDisplay, parseSecureWindows } from '../hierarchy/window-parser';

const PNG_START = Buffer.from('89504e470d0a1a0a', 'hex');
const PNG_END = Buffer.from('49454e44ae426082', 'hex');
const MAX_IMAGE_BYTES = 64 * 1024 * 1024;
const SEVERAL_DISPLAYS = 'Multiple displays were found';

function pngIn(bytes: Buffer): Buffer | undefined {
  const [start, end] = [bytes.indexOf(PNG_START), bytes.lastIndexOf(PNG_END)];
  return start >= 0 && end > start ? bytes.subarray(start, end + PNG_END.length) : undefined;
}

const secure = (): TapwardenError =>
  newError.SCREEN_SECURE(
    'The app blocks screenshots of this window (FLAG_SECURE).',
    'Its elements can still be read and tapped.',
  );

export class Screenshots {
  private hasSeveralDisplays = false;

  constructor(private readonly shell: Shell) {}

  async take(signal: AbortSignal): Promise<Buffer> {
    const { shell } = this;
    const display = this.hasSeveralDisplays
      ? parseMainDisplay(await shell.dumpsys(['display'], signal))
      : undefined;
    const words = ['screencap', '-p', ...(display ? ['-d', display] : [])];
    const { stdout, stderr } = await shell.run(words, { signal }).catch((error: unknown) => {
      if (!(error instanceof TapwardenError) || error.code !== 'DEVICE_TIMEOUT') throw error;
      throw newError.SCREENSHOT_FAILED(error.message, error.next);
    });
    const said =
      stderr + stdout.subarray(0, stdout.includes(PNG_START) ? stdout.indexOf(PNG_START) : 500).toString();
    // Left to itself, a foldable may give the display that is folded away.
    if (!this.hasSeveralDisplays && said.includes(SEVERAL_DISPLAYS)) {
      this.hasSeveralDisplays = true;
      return this.take(signal);
    }
    const png = pngIn(stdout);
    if (png) return png;
    if (parseSecureWindows(await shell.dumpsys(['window', 'windows'], signal)).length > 0) throw secure();
    const saved = await this.throughFile(words, signal);
    if (saved) return saved;
    const message = `${shell.serial} gave no complete screenshot${said.trim() ? `: ${quoted(said)}` : ''}.`;
    throw newError.SCREENSHOT_FAILED(message, 'No window blocks screenshots, so try again.');
  }

  async assertAllowed(signal: AbortSignal): Promise<void> {
    const forbidding = parseSecureWindows(await this.shell.dumpsys(['window', 'windows'], signal));
    if (forbidding.length > 0 && forbidding.includes((await focusedWindow(this.shell, signal)) ?? ''))
      throw secure();
  }

  /** Some devices mangle a screenshot on its way through the shell. */
  private async throughFile(words: string[], signal: AbortSignal): Promise<Buffer | undefined> {
    const { shell } = this;
    const file = tempFile('png');
    try {
      await shell.run([...words, file], { signal });
      return await Sync.use(shell, signal, async (sync) => {
        const bytes = (await sync.kind(file)) && (await readUpTo(sync.receive(file), MAX_IMAGE_BYTES));
        return bytes && pngIn(bytes);
      });
    } finally {
      await shell.discard(file, signal);
    }
  }
}
