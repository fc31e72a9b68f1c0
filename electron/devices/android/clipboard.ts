import { createHash } from 'node:crypto';
import { z } from 'zod';
import { abortable, pause } from '../../../shared/abort';
import { TapwardenError } from '../../../shared/errors';
import type { ClipboardAccess } from '../device';
import { Restoration } from './restoration';
import type { Control } from './scrcpy/control';
import type { Scrcpy } from './scrcpy/scrcpy';
import type { Shell } from './shell';
import { Sync } from './sync';

/** Kept on the phone, so that whoever connects after a crash of ours can put the clipboard back. */
const NOTE = '/data/local/tmp/tapwarden-clipboard.json';
const noteSchema = z.object({ previous: z.string(), lentHash: z.string() });
// An app reads the clipboard a moment after the paste key, and must not find the earlier text there.
const PASTE_TAKES_MS = 300;

const hashOf = (text = ''): string => createHash('sha256').update(text).digest('hex');

/** The phone's clipboard, which a shell cannot reach: `cmd clipboard` exits with 0 and does nothing. */
export class Clipboard implements ClipboardAccess {
  private readonly restoration = new Restoration((signal) => this.undo(signal));
  readonly restore = this.restoration.run;
  readonly idle = this.restoration.idle;
  private lentAt = -Infinity;

  constructor(
    private readonly shell: Shell,
    private readonly scrcpy: () => Scrcpy,
  ) {}

  async isAvailable(signal: AbortSignal): Promise<boolean> {
    return (await this.scrcpy().control(signal)) !== undefined;
  }

  async read(signal: AbortSignal): Promise<string> {
    return (await (await this.control(signal)).readClipboard(signal)) ?? '';
  }

  async write(text: string, signal: AbortSignal): Promise<void> {
    await (await this.control(signal)).writeClipboard(text, signal);
    // The server acknowledges a write that failed too.
    if ((await this.read(signal)) === Buffer.from(text).toString()) return;
    throw new TapwardenError(
      'CLIPBOARD_UNAVAILABLE',
      'The clipboard did not take the text.',
      'Unlock the phone, then try again.',
    );
  }

  /** Puts text there for `use`, and notes what it held. `restore` puts that back. */
  async lend(text: string, use: () => Promise<void>, signal: AbortSignal): Promise<void> {
    await abortable(this.restore(), signal);
    const note = { previous: await this.read(signal), lentHash: hashOf(text) };
    await Sync.use(this.shell, signal, (sync) => sync.sendBytes(NOTE, Buffer.from(JSON.stringify(note))));
    await this.write(text, signal);
    await use().finally(() => (this.lentAt = performance.now()));
  }

  private async undo(signal: AbortSignal): Promise<void> {
    const { stdout } = await this.shell.run(['cat', NOTE], { signal });
    const { previous, lentHash } = noteSchema.parse(JSON.parse(stdout.toString()));
    await pause(Math.max(0, this.lentAt + PASTE_TAKES_MS - performance.now()), signal);
    // What the person has copied since stays.
    if (hashOf(await this.read(signal)) === lentHash) await this.write(previous, signal);
    await this.shell.discard(NOTE);
  }

  private async control(signal: AbortSignal): Promise<Control> {
    const scrcpy = this.scrcpy();
    const control = await scrcpy.control(signal);
    if (control) return control;
    const { message = '', next = '' } = scrcpy.problem ?? {};
    throw new TapwardenError('CLIPBOARD_UNAVAILABLE', `The clipboard needs scrcpy. ${message}`, next);
  }
}
