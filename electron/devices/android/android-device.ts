import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { abortable, pause } from '../../../shared/abort';
import type { DeviceInfo, RootMode, Routes } from '../../../shared/devices';
import { TapwardenError } from '../../../shared/errors';
import type {
  Capture,
  CommandOptions,
  CommandResult,
  Commands,
  Device,
  Links,
  Network,
  Reading,
  Typist,
  Video,
} from '../device';
import { disconnected } from './adb-errors';
import { Apps } from './apps';
import { Clipboard } from './clipboard';
import { AndroidDiagnostics } from './diagnostics';
import { AndroidDisplay } from './display';
import { Files } from './files';
import type { Identity } from './identity';
import { InputRoute } from './input-route';
import { Keyboards } from './keyboards';
import { networkOf } from './network';
import { PortalError } from './portal/envelope';
import { type Portal, PORTAL_PACKAGES } from './portal/portal';
import { enablePortal } from './portal/set-up';
import { Root } from './root';
import { sweepScratch } from './scratch';
import { Scrcpy } from './scrcpy/scrcpy';
import type { ServerFile } from './scrcpy/server-file';
import { readScreen } from './screen-reader';
import { recordScreen } from './screenrecord';
import { Screenshots } from './screenshots';
import type { Shell } from './shell';
import { TextRoute } from './text-route';
import { AndroidConditions } from './conditions';
import { AndroidPermissions } from './permissions';
import { TreeRoute } from './tree-route';

const COMMAND_WITHIN_MS = 120_000;
const PORTAL_STARTS_WITHIN_MS = 8000;
const CLOSE_WITHIN_MS = 3000;

export const ANDROID: Pick<DeviceInfo, 'platform' | 'capabilities'> = {
  platform: 'android',
  capabilities: [
    'tree',
    'touch',
    'history',
    'system',
    'apps',
    'links',
    'clipboard',
    'files',
    'shell',
    'video',
    'tunnels',
  ],
};

/** What this computer brings to a device. */
export interface Equipment {
  scrcpyServer: (signal: AbortSignal) => Promise<ServerFile>;
  rootModeOf: (serial: string) => Promise<RootMode | undefined>;
  /** Whether another process is acting on it. */
  isDrivenElsewhere: (serial: string) => Promise<boolean>;
}

interface Chosen {
  tree: TreeRoute;
  text: TextRoute;
}

/** All that lasts only as long as one connection. */
interface Connection {
  ending: AbortController;
  scrcpy: Scrcpy;
  choosing?: Promise<Chosen>;
  chosen?: Chosen;
}

/** An Android device. It needs nothing installed, and uses scrcpy, the Portal or ADBKeyBoard where it can. */
export class AndroidDevice implements Device {
  readonly id: string;
  readonly name: string;
  readonly simulated: boolean;
  readonly platform = ANDROID.platform;
  readonly capabilities = ANDROID.capabilities;
  readonly description = 'an Android device';
  readonly apps: Apps;
  readonly links: Links = { open: (url, { app }, signal) => this.apps.openUrl(url, signal, app) };
  readonly commands: Commands = { run: (script, options) => this.runCommand(script, options) };
  readonly network: Network;
  readonly touch: InputRoute;
  readonly video: Video;
  readonly files: Files;
  readonly permissions: AndroidPermissions;
  readonly conditions: AndroidConditions;
  readonly input: InputRoute;
  readonly clipboard: Clipboard;
  readonly display: AndroidDisplay;
  readonly capture: Capture;
  readonly diagnostics: AndroidDiagnostics;
  private readonly root: Root;
  private readonly keyboards: Keyboards;
  private connection: Connection;
  private overlayHiddenIn?: Portal;

  constructor(
    private readonly shell: Shell,
    readonly identity: Identity,
    private readonly equipment: Equipment,
  ) {
    this.id = shell.serial;
    this.name = identity.model || shell.serial;
    this.simulated = identity.simulated;
    this.connection = this.newConnection();
    const scrcpy = (): Scrcpy => this.connection.scrcpy;
    const screenshots = new Screenshots(shell);
    this.root = new Root(shell, () => equipment.rootModeOf(this.id));
    this.apps = new Apps(shell, (signal) => this.labels(signal));
    this.files = new Files(shell);
    this.permissions = new AndroidPermissions(shell);
    this.conditions = new AndroidConditions(shell, this.files);
    this.network = networkOf(shell);
    this.input = this.touch = new InputRoute(scrcpy, this.root);
    this.clipboard = new Clipboard(shell, scrcpy);
    this.display = new AndroidDisplay(shell, this.input);
    this.diagnostics = new AndroidDiagnostics(shell);
    this.keyboards = new Keyboards(shell);
    // Choosing the routes hides the Portal's overlay, so it comes before any picture.
    this.capture = {
      screenshot: (signal) => this.chosen(signal).then(() => screenshots.take(signal)),
      assertAllowed: (signal) => screenshots.assertAllowed(signal),
    };
    this.video = {
      record: (ms, file, options) =>
        this.chosen(options.signal).then(() => recordScreen(shell, ms, file, options)),
      mirror: (signal) => scrcpy().video(signal),
    };
  }

  get routes(): Routes | undefined {
    const { chosen, scrcpy } = this.connection;
    return chosen && (scrcpy.current ?? scrcpy.problem) && this.routesOf(chosen);
  }

  async connect(signal: AbortSignal): Promise<Routes> {
    const [chosen] = await Promise.all([this.chosen(signal), this.input.choose(signal)]);
    return this.routesOf(chosen);
  }

  /** Forgets the routes, which are chosen afresh: the phone may have restarted while its link was down. */
  linkDropped(): void {
    this.connection.ending.abort(disconnected(this.id));
    this.connection = this.newConnection();
  }

  async read(signal: AbortSignal): Promise<Reading> {
    return readScreen(this.shell, (await this.chosen(signal)).tree, signal);
  }

  get hasUnconfirmedInput(): boolean {
    return this.input.unconfirmed.size > 0;
  }

  confirmInput(): void {
    this.input.confirm();
  }

  async typistFor(text: string, isSecret: boolean, signal: AbortSignal): Promise<Typist> {
    return (await this.chosen(signal)).text.typistFor(text, isSecret, signal);
  }

  async runCommand(
    script: string,
    { signal, rootMode, stdin = () => Readable.from([]) }: CommandOptions,
  ): Promise<CommandResult> {
    const ownMode = await this.root.deviceMode();
    if (ownMode === 'never' && rootMode === 'required') {
      throw new TapwardenError(
        'SHELL_FAILED',
        `The profile of ${this.id} forbids root.`,
        'Change its root mode, or do without root.',
      );
    }
    const mode = ownMode === 'never' ? ownMode : (rootMode ?? ownMode ?? 'never');
    const options = { signal, stdin, timeoutMs: COMMAND_WITHIN_MS };
    const { stdout, stderr, exitCode } = await this.root.run(
      { script, words: ['sh', '-c', script], mode },
      options,
    );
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
    await this.display.wake(signal);
    await enablePortal(this.shell, app, await this.keyboards.installed(signal), signal);

    const deadline = performance.now() + PORTAL_STARTS_WITHIN_MS;
    for (;;) {
      this.connection.choosing = undefined;
      const { tree } = await this.chosen(signal);
      if (tree.portal) return this.connect(signal);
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
    const signal = AbortSignal.timeout(CLOSE_WITHIN_MS);
    const { choosing, ending } = this.connection;
    // A choice that is still being made may have hidden the overlay already.
    const showOverlay = async (): Promise<void> => {
      await choosing?.catch(() => undefined);
      await this.overlayHiddenIn?.showOverlay(true, signal);
    };
    const restored = Promise.allSettled([this.keyboards.idle(), this.clipboard.idle(), showOverlay()]);
    await abortable(restored, signal).catch(() => undefined);
    ending.abort(disconnected(this.id));
    // What that has cut short, such as a scrcpy server on its way, removes its file.
    await setImmediate();
    await abortable(this.shell.idle(), signal).catch(() => undefined);
  }

  private newConnection(): Connection {
    const ending = new AbortController();
    const { builtInScrcpy: version } = this.identity;
    const file = version ? () => Promise.resolve({ version }) : this.equipment.scrcpyServer;
    return { ending, scrcpy: new Scrcpy(this.shell, file, ending.signal) };
  }

  private routesOf({ tree, text }: Chosen): Routes {
    const { problem, videoProblem = problem } = this.connection.scrcpy;
    const picture = videoProblem
      ? { name: 'screenshots', fallback: videoProblem.message, fix: videoProblem.next }
      : { name: 'scrcpy video' };
    return { tree: tree.route, input: this.input.route, text: text.route, picture };
  }

  private async labels(signal: AbortSignal): Promise<Map<string, string>> {
    const { portal } = (await this.chosen(signal)).tree;
    const apps = await portal?.apps(signal).catch((error: unknown) => {
      if (!(error instanceof PortalError)) throw error;
    });
    return new Map((apps ?? []).map(({ packageName, label }) => [packageName, label]));
  }

  /** Routes are chosen on first use and not when a device is listed, which must leave the phone alone. */
  private chosen(signal: AbortSignal): Promise<Chosen> {
    const { connection } = this;
    // The choice is shared, so one caller's Stop does not end it for another.
    connection.choosing ??= this.choose(connection).catch((error: unknown) => {
      connection.choosing = undefined;
      throw error;
    });
    return abortable(connection.choosing, signal);
  }

  /** Undoes what a crash of ours has left. What another process has only just borrowed is its own to give back. */
  private async tidy(signal: AbortSignal): Promise<void> {
    if (await this.equipment.isDrivenElsewhere(this.id)) return;
    await Promise.all([this.keyboards.restore(), this.clipboard.restore(), sweepScratch(this.shell, signal)]);
  }

  private async choose(connection: Connection): Promise<Chosen> {
    const { shell, input, clipboard, keyboards } = this;
    const {
      scrcpy,
      ending: { signal },
    } = connection;
    const [installed, installedKeyboards] = await Promise.all([
      this.apps.installed(signal),
      keyboards.installed(signal),
      this.tidy(signal),
    ]);
    const tree = await TreeRoute.choose(shell, installed, signal);
    this.overlayHiddenIn = tree.portal ?? this.overlayHiddenIn;
    const text = new TextRoute({
      shell,
      input,
      scrcpy,
      clipboard,
      keyboards,
      installedKeyboards,
      portal: () => tree.portal,
    });
    return (connection.chosen = { tree, text });
  }
}
