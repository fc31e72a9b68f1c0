import type { Backend } from '#shared/devices';
import { newError, TapwardenError } from '#shared/errors';
import type { Input, TextInput } from '../../device';
import type { Shell } from '../adb/shell';
import type { SnapshotHelper } from '../helper/helper';
import { HelperInput } from '../helper/input';
import { type PortalAccess, unlessPortalError } from '../portal/access';
import { PortalError } from '../portal/envelope';
import { portalKeyboard } from '../portal/set-up';
import type { RunChanges } from '../run-changes';
import type { Scrcpy } from '../scrcpy/scrcpy';
import type { Clipboard } from './clipboard';
import type { Keyboards } from './keyboards';

const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';
const GET_A_METHOD = 'Run "tapwarden doctor" to get scrcpy or the Portal, or install ADBKeyBoard.';

interface TextInputDeps {
  shell: Shell;
  input: Input;
  scrcpy: Scrcpy;
  helper: SnapshotHelper;
  portal: PortalAccess;
  clipboard: Clipboard;
  keyboards: Keyboards;
  changes: RunChanges;
}

interface TypingMethod extends TextInput {
  name: string;
  /** Whether nothing on its way logs or keeps the text. */
  isPrivate?: boolean;
}

const notTyped = (why: string): TapwardenError =>
  newError.TEXT_UNSUPPORTED(`${why} Nothing was typed.`, GET_A_METHOD);

/** How text reaches a field: plain ASCII by key events, anything else by the first method that works. */
export class AndroidTextInput {
  /** The method for any text, as last found. */
  private best?: string;

  constructor(private readonly means: TextInputDeps) {}

  get route(): Backend {
    const { problem } = this.means.scrcpy;
    if (!problem) return { name: this.means.helper.mode === 'session' ? 'snapshot helper' : 'scrcpy paste' };
    if (this.best === 'snapshot helper') return { name: this.best };
    if (this.best) return { name: this.best, fallback: problem.message, fix: problem.next };
    const fallback = 'Without scrcpy, the Portal or ADBKeyBoard, only one line of ASCII can be typed.';
    return { name: 'input text', fallback, fix: problem.next };
  }

  async textInputFor(text: string, isSecret: boolean, signal: AbortSignal): Promise<TextInput> {
    if (/^[ -~]*$/.test(text)) return { type: (piece, inner) => this.means.input.typeKeys(piece, inner) };
    const methods = await this.methods(signal);
    const what = /[^ -~\n\t]/.test(text) ? 'a character outside ASCII' : 'a line break or a tab';
    if (!methods[0]) throw notTyped(`The text contains ${what}, which Android's "input" cannot type.`);
    const textInput = methods
      .filter(({ isPrivate }) => isPrivate ?? !isSecret)
      .reduceRight<TextInput | undefined>((next, method) => ({ ...method, isWhole: true, next }), undefined);
    if (textInput) return textInput;
    throw newError.TEXT_UNSUPPORTED(
      `The text contains a secret and ${what}, and ${methods[0].name} may log it or keep it. Nothing was typed.`,
      'Type the secret by itself, or enter it on the phone.',
    );
  }

  /** The methods that can type any text on this phone, best first. */
  async methods(signal: AbortSignal): Promise<TypingMethod[]> {
    const { scrcpy, helper, portal, keyboards } = this.means;
    const [control, installed, portals] = await Promise.all([
      scrcpy.control(signal),
      keyboards.installed(signal),
      portal.enabledPackages(signal),
    ]);
    // A Portal that has been tried and gives no tree would not type either.
    const [portalId] = portal.problem ? [] : portals.flatMap((app) => portalKeyboard(app, installed) ?? []);
    const methods = [
      ...(helper.mode === 'session' ? [this.byHelper()] : []),
      ...(control ? [this.byPasting()] : []),
      ...(portalId ? [this.byPortal(portalId)] : []),
      ...(installed.includes(ADB_KEYBOARD) ? [this.byAdbKeyboard()] : []),
    ];
    this.best = methods[0]?.name;
    return methods;
  }

  private byHelper(): TypingMethod {
    const type: TextInput['type'] = async (text, signal) => {
      if (!(await new HelperInput(this.means.helper).type(text, signal)))
        throw notTyped('The snapshot helper cannot set the text of this field.');
    };
    return { name: 'snapshot helper', isPrivate: true, type };
  }

  private byPasting(): TypingMethod {
    const { input, clipboard, changes } = this.means;
    return {
      name: 'scrcpy paste',
      type: (text, signal) => clipboard.typeBy(() => input.pressKeys(['PASTE'], signal), text, signal),
      // A run restores the clipboard after its last screenshot.
      restore: () => (changes.isRunning ? Promise.resolve() : clipboard.restore()),
    };
  }

  private byPortal(keyboard: string): TypingMethod {
    const type: TextInput['type'] = async (text, signal) => {
      const portal = await this.means.portal.bound(signal).catch(unlessPortalError);
      if (!portal) throw notTyped('The Portal does not answer.');
      await portal.type(text, signal).catch((error: unknown) => {
        if (!(error instanceof PortalError)) throw error;
        throw newError.ACTION_INTERRUPTED(
          `The Portal failed while typing (${error.message}).`,
          'Nothing was sent again. Look at the field to see what arrived.',
        );
      });
    };
    return { name: 'Portal keyboard', type, ...this.withKeyboard(keyboard) };
  }

  /** A broadcast completes even if nothing was typed. Only reading the field shows the result. */
  private byAdbKeyboard(): TypingMethod {
    const type: TextInput['type'] = async (text, signal) => {
      for (const piece of text.match(/[^]{1,500}/gu) ?? []) {
        const message = Buffer.from(piece).toString('base64');
        await this.means.shell.run(['am', 'broadcast', '-a', 'ADB_INPUT_B64', '--es', 'msg', message], {
          signal,
        });
      }
    };
    return { name: 'ADBKeyBoard', type, ...this.withKeyboard(ADB_KEYBOARD) };
  }

  private withKeyboard(id: string): Omit<TextInput, 'type'> {
    const { keyboards } = this.means;
    return { borrowKeyboard: (signal) => keyboards.borrow(id, signal), restore: () => keyboards.restore() };
  }
}
