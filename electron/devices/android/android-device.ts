import { abortable, pause } from '../../../shared/abort';
import type { Routes } from '../../../shared/devices';
import { TapwardenError } from '../../../shared/errors';
import type { Point } from '../../../shared/geometry';
import { quoted } from '../../../shared/words';
import type { CommandResult, Device, Reading, Typist } from '../device';
import type { AdbServer } from './adb-server';
import { Apps } from './apps';
import { Files } from './files';
import { doubleTap, input } from './input';
import { Keyboards } from './keyboards';
import { PortalError } from './portal/envelope';
import { PORTAL_PACKAGES } from './portal/portal';
import { enablePortal } from './portal/set-up';
import { readScreen } from './screen-reader';
import { asSuperuser } from './root';
import { Shell } from './shell';
import { TextRoute } from './text-route';
import { TreeRoute } from './tree-route';

const PNG_START = Buffer.from('89504e470d0a1a0a', 'hex');
const PNG_END = Buffer.from('49454e44ae426082', 'hex');
const KEYS_PER_COMMAND = 200;
const [NOTIFICATION, WAKEUP] = [83, 224];
const COMMAND_WITHIN_MS = 120_000;
const PORTAL_STARTS_WITHIN_MS = 8000;
const CLOSE_WITHIN_MS = 3000;

interface Chosen {
  tree: TreeRoute;
  text: TextRoute;
}

/** An Android device. It needs nothing installed, and uses the Portal or ADBKeyBoard if they are there. */
export class AndroidDevice implements Device {
  readonly apps: Apps;
  readonly files: Files;
  private readonly keyboards: Keyboards;
  private readonly closing = new AbortController();
  private choosing?: Promise<Chosen>;
  private chosen?: Chosen;

  private constructor(
    private readonly shell: Shell,
    readonly id: string,
    readonly name: string,
    readonly simulated: boolean,
  ) {
    this.apps = new Apps(shell, (signal) => this.labels(signal));
    this.files = new Files(shell);
    this.keyboards = new Keyboards(shell);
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

  get routes(): Routes | undefined {
    return this.chosen && { tree: this.chosen.tree.route, text: this.chosen.text.route };
  }

  async read(signal: AbortSignal): Promise<Reading> {
    return readScreen(this.shell, (await this.connect(signal)).tree, signal);
  }

  async screenshot(signal: AbortSignal): Promise<Uint8Array> {
    // Connecting hides the Portal's overlay.
    await this.connect(signal);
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

  async isAwake(signal: AbortSignal): Promise<boolean> {
    const { output } = await this.shell.run(['dumpsys', 'power'], { signal });
    return !/(mWakefulness|getWakefulnessLocked\(\))=(Asleep|Dozing)/.test(output);
  }

  async wake(signal: AbortSignal): Promise<void> {
    if (!(await this.isAwake(signal))) await this.pressKeys([WAKEUP], signal);
  }

  tap({ x, y }: Point, signal: AbortSignal): Promise<void> {
    return input(this.shell, ['tap', x, y], signal);
  }

  doubleTap(point: Point, signal: AbortSignal): Promise<void> {
    return doubleTap(this.shell, point, signal);
  }

  drag(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return input(this.shell, ['draganddrop', from.x, from.y, to.x, to.y, durationMs], signal, durationMs);
  }

  swipe(from: Point, to: Point, durationMs: number, signal: AbortSignal): Promise<void> {
    return input(this.shell, ['swipe', from.x, from.y, to.x, to.y, durationMs], signal, durationMs);
  }

  async pressKeys(codes: number[], signal: AbortSignal): Promise<void> {
    for (let at = 0; at < codes.length; at += KEYS_PER_COMMAND) {
      await input(this.shell, ['keyevent', ...codes.slice(at, at + KEYS_PER_COMMAND)], signal);
    }
  }

  async typistFor(text: string, isSecret: boolean, signal: AbortSignal): Promise<Typist> {
    return (await this.connect(signal)).text.typistFor(text, isSecret);
  }

  async openNotifications(signal: AbortSignal): Promise<void> {
    const { output, exitCode } = await this.shell.run(['cmd', 'statusbar', 'expand-notifications'], {
      signal,
    });
    if (exitCode || output.trim() !== '') await this.pressKeys([NOTIFICATION], signal);
  }

  async runCommand(script: string, asRoot: boolean, signal: AbortSignal): Promise<CommandResult> {
    const words = asRoot ? await asSuperuser(this.shell, script, signal) : ['sh', '-c', script];
    const { stdout, stderr, exitCode } = await this.shell.run(words, {
      signal,
      timeoutMs: COMMAND_WITHIN_MS,
    });
    return { stdout: stdout.toString(), stderr, exitCode };
  }

  async installedPortal(signal: AbortSignal): Promise<string | undefined> {
    const installed = await this.apps.installed(signal);
    return PORTAL_PACKAGES.find((app) => installed.includes(app));
  }

  /** Installs the APK if one is given, switches the Portal on, and waits until it gives a tree. */
  async setUpPortal(apk: string | undefined, signal: AbortSignal): Promise<Routes> {
    // Nothing is granted: the Portal asks for far more than reading the screen needs.
    if (apk !== undefined) await this.apps.install(apk, { reinstall: true }, signal);
    const app = await this.installedPortal(signal);
    if (!app)
      throw new TapwardenError(
        'PORTAL_FAILED',
        'The APK was installed, but it is not the Portal.',
        'Check the file.',
      );
    await this.wake(signal);
    await enablePortal(this.shell, app, await this.keyboards.installed(signal), signal);

    const deadline = performance.now() + PORTAL_STARTS_WITHIN_MS;
    for (;;) {
      this.choosing = undefined;
      const { tree, text } = await this.connect(signal);
      if (tree.portal) return { tree: tree.route, text: text.route };
      if (performance.now() > deadline) {
        throw new TapwardenError(
          'PORTAL_FAILED',
          tree.route.fallback ?? '',
          'Open the Portal on the phone once, then set it up again.',
        );
      }
      await pause(300, signal);
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    const signal = AbortSignal.timeout(CLOSE_WITHIN_MS);
    await Promise.allSettled([
      abortable(this.keyboards.idle(), signal),
      this.chosen?.tree.portal?.showOverlay(true, signal),
    ]);
  }

  private async labels(signal: AbortSignal): Promise<Map<string, string>> {
    const { portal } = (await this.connect(signal)).tree;
    const apps = await portal?.apps(signal).catch((error: unknown) => {
      if (!(error instanceof PortalError)) throw error;
    });
    return new Map((apps ?? []).map(({ packageName, label }) => [packageName, label]));
  }

  /** Routes are chosen on first use and not when a device is listed, which must leave the phone alone. */
  private connect(signal: AbortSignal): Promise<Chosen> {
    // The choice is shared, so one caller's Stop does not end it for another.
    this.choosing ??= this.choose(this.closing.signal).catch((error: unknown) => {
      this.choosing = undefined;
      throw error;
    });
    return abortable(this.choosing, signal);
  }

  private async choose(signal: AbortSignal): Promise<Chosen> {
    const [installed, keyboards] = await Promise.all([
      this.apps.installed(signal),
      this.keyboards.installed(signal),
      this.keyboards.restore(),
    ]);
    const tree = await TreeRoute.choose(this.shell, installed, signal);
    this.chosen = { tree, text: new TextRoute(this.shell, this.keyboards, keyboards, () => tree.portal) };
    return this.chosen;
  }
}
