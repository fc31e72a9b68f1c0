import type { Route } from '../../../shared/devices';
import { TapwardenError } from '../../../shared/errors';
import type { Input, Typist } from '../device';
import type { Clipboard } from './clipboard';
import type { Keyboards } from './keyboards';
import { PortalError } from './portal/envelope';
import type { Portal } from './portal/portal';
import { portalKeyboard } from './portal/set-up';
import type { Scrcpy } from './scrcpy/scrcpy';
import type { Shell } from './shell';
import { SET_UP_PORTAL } from './tree-route';

const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';
const PASTE = 279;

interface Means {
  shell: Shell;
  input: Input;
  scrcpy: Scrcpy;
  clipboard: Clipboard;
  keyboards: Keyboards;
  installedKeyboards: string[];
  portal: () => Portal | undefined;
}

/** How text reaches a field: plain ASCII by key events, anything else by pasting or a borrowed keyboard. */
export class TextRoute {
  constructor(private readonly means: Means) {}

  get route(): Route {
    const { problem } = this.means.scrcpy;
    const name = this.unicodeTypist()?.name;
    if (name) return { name, fallback: problem?.message, fix: problem?.next };
    const fallback = 'Without scrcpy, the Portal or ADBKeyBoard, only one line of ASCII can be typed.';
    return { name: 'input text', fallback, fix: SET_UP_PORTAL };
  }

  async typistFor(text: string, isSecret: boolean, signal: AbortSignal): Promise<Typist> {
    const { input, scrcpy } = this.means;
    if (/^[ -~]*$/.test(text)) return { type: (piece, inner) => input.typeKeys(piece, inner) };
    await scrcpy.control(signal);
    const typist = this.unicodeTypist();
    const what = /[^ -~\n\t]/.test(text) ? 'a character outside ASCII' : 'a line break or a tab';
    if (!typist) {
      const message = `The text holds ${what}, which Android's "input" cannot type. Nothing was typed.`;
      throw new TapwardenError(
        'TEXT_UNSUPPORTED',
        message,
        'Run "tapwarden doctor" to get scrcpy or the Portal, or install ADBKeyBoard.',
      );
    }
    if (!isSecret) return typist;
    const message = `The text holds a secret and ${what}, and ${typist.name} may log it or keep it. Nothing was typed.`;
    throw new TapwardenError(
      'TEXT_UNSUPPORTED',
      message,
      'Type the secret by itself, or enter it on the phone.',
    );
  }

  private unicodeTypist(): (Typist & { name: string }) | undefined {
    const { input, scrcpy, clipboard, keyboards, installedKeyboards } = this.means;
    if (!scrcpy.problem) {
      return {
        name: 'scrcpy paste',
        type: (text, signal) => clipboard.lend(text, () => input.pressKeys([PASTE], signal), signal),
        restore: () => clipboard.restore(),
      };
    }
    const borrowing = (id: string): Omit<Typist, 'type'> => ({
      borrowKeyboard: (signal) => keyboards.borrow(id, signal),
      restore: () => keyboards.restore(),
    });
    const portal = this.means.portal();
    const id = portal && portalKeyboard(portal.app, installedKeyboards);
    if (portal && id)
      return {
        name: 'Portal keyboard',
        type: (text, signal) => portal.type(text, signal).catch(notTyped),
        ...borrowing(id),
      };
    if (!installedKeyboards.includes(ADB_KEYBOARD)) return undefined;
    return {
      name: 'ADBKeyBoard',
      type: (text, signal) => this.broadcast(text, signal),
      ...borrowing(ADB_KEYBOARD),
    };
  }

  /** A broadcast completes whether or not anything was typed; reading the field back is what tells. */
  private async broadcast(text: string, signal: AbortSignal): Promise<void> {
    for (const piece of text.match(/[^]{1,500}/gu) ?? []) {
      const message = Buffer.from(piece).toString('base64');
      await this.means.shell.run(['am', 'broadcast', '-a', 'ADB_INPUT_B64', '--es', 'msg', message], {
        signal,
      });
    }
  }
}

function notTyped(error: unknown): never {
  if (!(error instanceof PortalError)) throw error;
  throw new TapwardenError(
    'ACTION_INTERRUPTED',
    `The Portal failed while typing (${error.message}).`,
    'Nothing was sent again. Look at the field to see what arrived.',
  );
}
