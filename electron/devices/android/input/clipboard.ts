import { z } from 'zod';
import { abortable, sleep } from '#shared/abort';
import { newError } from '#shared/errors';
import { sha256 } from '../../../system/hash';
import type { ClipboardAccess } from '../../device';
import type { Shell } from '../adb/shell';
import { Sync } from '../adb/sync';
import type { Control } from '../scrcpy/control';
import type { Scrcpy } from '../scrcpy/scrcpy';
import { RestoreQueue } from './restore-queue';

/** Stored on the phone, so that the next connection can restore the clipboard if this process crashes. */
const NOTE = '/data/local/tmp/tapwarden-clipboard.json';
const noteSchema = z.object({ previous: z.string(), lentHash: z.string() });
// An app reads the clipboard a moment after the paste key, and must not find the earlier text there.
const PASTE_TAKES_MS = 300;
/** Android 13 and later show each new clipboard text for 6 s, and then slide it away. */
const PREVIEW = { sinceApi: 33, ms: 6500 };

/**
 * The phone's clipboard, which a shell cannot reach: `cmd clipboard` exits with 0 and does nothing. The owner's text is
 * restored only after the run, because Android's preview of it would be in the screenshots.
 */
export class Clipboard implements ClipboardAccess {
  private readonly restoreQueue = new RestoreQueue((signal) => this.undo(signal));
  readonly restore = this.restoreQueue.run;
  readonly idle = this.restoreQueue.idle;
  /** The owner's text, while ours replaces it. */
  private original?: string;
  /** The text that we pasted, and what the clipboard contained before. */
  private typed?: { hash: string; replaced: string };
  private pastedAt = -Infinity;
  private previewEndsAt = -Infinity;

  constructor(
    private readonly shell: Shell,
    private readonly scrcpy: () => Scrcpy,
    private readonly phone: { apiLevel: number; isInRun: () => boolean },
  ) {}

  get needsRestoring(): boolean {
    return this.original !== undefined;
  }

  async isAvailable(signal: AbortSignal): Promise<boolean> {
    return (await this.scrcpy().control(signal)) !== undefined;
  }

  async read(signal: AbortSignal): Promise<string> {
    const text = await this.get(signal);
    return this.typed?.hash === sha256(text) ? this.typed.replaced : text;
  }

  async write(text: string, signal: AbortSignal): Promise<void> {
    if (this.phone.isInRun()) await this.saveOriginal(text, signal);
    this.typed = undefined;
    await this.set(text, signal);
  }

  async beforePaste(signal: AbortSignal): Promise<void> {
    if (this.typed && this.typed.hash === sha256(await this.get(signal)))
      await this.write(this.typed.replaced, signal);
  }

  /** Puts text there for `paste`. Throws CLIPBOARD_UNAVAILABLE before `paste` if the clipboard does not take it. */
  async typeBy(paste: () => Promise<void>, text: string, signal: AbortSignal): Promise<void> {
    const replaced = await this.read(signal);
    await this.saveOriginal(text, signal);
    await this.set(text, signal);
    this.typed = { hash: sha256(text), replaced };
    await paste().finally(() => (this.pastedAt = performance.now()));
  }

  /** Waits until the preview of the owner's restored text has left the screen. */
  async previewEnded(signal: AbortSignal): Promise<void> {
    await abortable(this.idle(), signal);
    if (this.previewEndsAt > performance.now()) await sleep(this.previewEndsAt - performance.now(), signal);
  }

  private async saveOriginal(next: string, signal: AbortSignal): Promise<void> {
    await abortable(this.idle(), signal);
    this.original ??= await this.get(signal);
    const note = Buffer.from(JSON.stringify({ previous: this.original, lentHash: sha256(next) }));
    await Sync.use(this.shell, signal, (sync) => sync.sendBytes(NOTE, note));
  }

  private async undo(signal: AbortSignal): Promise<void> {
    const { stdout } = await this.shell.run(['cat', NOTE], { signal });
    const { previous, lentHash } = noteSchema.parse(JSON.parse(stdout.toString()));
    // What the person has copied since stays.
    if (sha256(await this.get(signal)) === lentHash) {
      await this.set(previous, signal);
      if (previous !== '' && this.phone.apiLevel >= PREVIEW.sinceApi)
        this.previewEndsAt = performance.now() + PREVIEW.ms;
    }
    this.original = this.typed = undefined;
    await this.shell.discard(NOTE);
  }

  private async get(signal: AbortSignal): Promise<string> {
    return (await (await this.control(signal)).readClipboard(signal)) ?? '';
  }

  private async set(text: string, signal: AbortSignal): Promise<void> {
    await sleep(Math.max(0, this.pastedAt + PASTE_TAKES_MS - performance.now()), signal);
    await (await this.control(signal)).writeClipboard(text, signal);
    // The server acknowledges a write that failed too.
    if (sha256(await this.get(signal)) === sha256(text)) return;
    throw newError.CLIPBOARD_UNAVAILABLE(
      'The clipboard did not take the text.',
      'Unlock the phone, then try again.',
    );
  }

  private async control(signal: AbortSignal): Promise<Control> {
    const scrcpy = this.scrcpy();
    const control = await scrcpy.control(signal);
    if (control) return control;
    const { message = '', next = '' } = scrcpy.problem ?? {};
    throw newError.CLIPBOARD_UNAVAILABLE(`The clipboard needs scrcpy. ${message}`, next);
  }
}
