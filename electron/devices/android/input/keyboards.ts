import { abortable } from '#shared/abort';
import { newError } from '#shared/errors';
import type { Shell } from '../adb/shell';
import { RestoreQueue } from './restore-queue';

const CURRENT = 'default_input_method';
/** Stored on the phone, so that the next connection can undo the switch if this process crashes. */
const BORROWED = 'tapwarden_borrowed_keyboard';

/** Switches the phone's keyboard for a while, and always back. */
export class Keyboards {
  private readonly restoreQueue = new RestoreQueue((signal) => this.undo(signal));
  readonly restore = this.restoreQueue.run;
  readonly idle = this.restoreQueue.idle;

  constructor(private readonly shell: Shell) {}

  installed(signal: AbortSignal): Promise<string[]> {
    return this.list(['-a'], signal);
  }

  async borrow(keyboard: string, signal: AbortSignal): Promise<void> {
    const { shell } = this;
    await abortable(this.restore(), signal);
    const [previous, enabled] = await Promise.all([shell.setting(CURRENT, signal), this.list([], signal)]);
    if (previous === keyboard) return;
    const wasEnabled = enabled.includes(keyboard);
    await shell.putSetting(
      BORROWED,
      [keyboard, previous ?? 'none', wasEnabled ? 'enabled' : 'disabled'].join(),
      signal,
    );
    if (!wasEnabled) await shell.run(['ime', 'enable', keyboard], { signal });
    await shell.run(['ime', 'set', keyboard], { signal });
    if ((await shell.setting(CURRENT, signal)) === keyboard) return;
    const next = 'Enable it manually in the keyboard settings of the phone.';
    throw newError.TEXT_UNSUPPORTED(`The phone did not switch to ${keyboard}. Nothing was typed.`, next);
  }

  private async undo(signal: AbortSignal): Promise<void> {
    const { shell } = this;
    const [keyboard, previous, was] = (await shell.setting(BORROWED, signal))?.split(',') ?? [];
    if (!keyboard?.includes('/') || !previous) return;
    // A keyboard that the person has chosen since stays.
    if (previous !== 'none' && (await shell.setting(CURRENT, signal)) === keyboard) {
      await shell.run(['ime', 'set', previous], { signal });
      if ((await shell.setting(CURRENT, signal)) === keyboard) return;
    }
    if (was === 'disabled') await shell.run(['ime', 'disable', keyboard], { signal });
    await shell.putSetting(BORROWED, undefined, signal);
  }

  private async list(flags: string[], signal: AbortSignal): Promise<string[]> {
    const output = await this.shell.output(['ime', 'list', ...flags, '-s'], { signal });
    return output.match(/^[\w.]+\/[\w.$]+/gm) ?? [];
  }
}
