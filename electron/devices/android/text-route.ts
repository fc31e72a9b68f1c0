import type { Route } from '../../../shared/devices';
import { TapwardenError } from '../../../shared/errors';
import type { Typist } from '../device';
import { inputText } from './input';
import type { Keyboards } from './keyboards';
import { PortalError } from './portal/envelope';
import type { Portal } from './portal/portal';
import { portalKeyboard } from './portal/set-up';
import type { Shell } from './shell';

const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';

interface UnicodeKeyboard {
  name: string;
  id: string;
  type: Typist['type'];
}

/** How text reaches a field: plain ASCII by key events, anything else through a borrowed keyboard. */
export class TextRoute {
  constructor(
    private readonly shell: Shell,
    private readonly keyboards: Keyboards,
    private readonly installed: string[],
    private readonly portal: () => Portal | undefined,
  ) {}

  get route(): Route {
    const name = this.unicodeKeyboard()?.name;
    return name
      ? { name }
      : {
          name: 'input text',
          fallback: 'Without the Portal or ADBKeyBoard, only one line of ASCII can be typed.',
        };
  }

  typistFor(text: string, isSecret: boolean): Typist {
    if (/^[ -~]*$/.test(text)) return { type: (piece, signal) => inputText(this.shell, piece, signal) };
    const keyboard = this.unicodeKeyboard();
    const what = /[^ -~\n\t]/.test(text) ? 'a character outside ASCII' : 'a line break or a tab';
    if (!keyboard) {
      const message = `The text holds ${what}, which Android's "input" cannot type. Nothing was typed.`;
      throw new TapwardenError(
        'TEXT_UNSUPPORTED',
        message,
        'Set up the Portal ("tapwarden portal-setup"), or install ADBKeyBoard.',
      );
    }
    if (isSecret) {
      const message = `The text holds a secret and ${what}, and ${keyboard.name} may log it. Nothing was typed.`;
      throw new TapwardenError(
        'TEXT_UNSUPPORTED',
        message,
        'Type the secret by itself, or enter it on the phone.',
      );
    }
    return {
      type: keyboard.type,
      keyboard: {
        borrow: (signal) => this.keyboards.borrow(keyboard.id, signal),
        restore: () => this.keyboards.restore(),
      },
    };
  }

  private unicodeKeyboard(): UnicodeKeyboard | undefined {
    const portal = this.portal();
    const id = portal && portalKeyboard(portal.app, this.installed);
    if (portal && id)
      return {
        name: 'Portal keyboard',
        id,
        type: (text, signal) => portal.type(text, signal).catch(notTyped),
      };
    if (!this.installed.includes(ADB_KEYBOARD)) return undefined;
    return { name: 'ADBKeyBoard', id: ADB_KEYBOARD, type: (text, signal) => this.broadcast(text, signal) };
  }

  /** A broadcast completes whether or not anything was typed; reading the field back is what tells. */
  private async broadcast(text: string, signal: AbortSignal): Promise<void> {
    for (const piece of text.match(/[^]{1,500}/gu) ?? []) {
      const message = Buffer.from(piece).toString('base64');
      await this.shell.run(['am', 'broadcast', '-a', 'ADB_INPUT_B64', '--es', 'msg', message], { signal });
    }
  }
}

function notTyped(error: unknown): never {
  if (!(error instanceof PortalError)) throw error;
  throw new TapwardenError(
    'TEXT_NOT_TYPED',
    `The Portal did not type the text (${error.message}).`,
    'Look at the field, then try again.',
  );
}
