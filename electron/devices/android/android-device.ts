import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { abortable } from '#shared/abort';
import type { Backends, DeviceInfo, Finding } from '#shared/devices';
import { newError } from '#shared/errors';
import type { Condition } from '#shared/suites/conditions';
import type {
  Capture,
  CommandOptions,
  CommandResult,
  Commands,
  ConditionContext,
  Device,
  DeviceRunOptions,
  Links,
  Network,
  ReadOptions,
  ScreenRead,
  TextInput,
  Toast,
  Video,
} from '../device';
import type { ProviderContext } from '../provider';
import { Root } from './adb/root';
import type { Shell } from './adb/shell';
import { Connection, type PhoneParts } from './connection';
import { Apps } from './features/apps';
import { AndroidConditions } from './features/conditions';
import { AndroidDeviceSettings } from './features/device-settings';
import { AndroidDiagnostics } from './features/diagnostics';
import { AndroidDisplay } from './features/display';
import { Files } from './features/files';
import { networkOf } from './features/network';
import { AndroidPermissions } from './features/permissions';
import { recordScreen } from './features/screenrecord';
import { Screenshots } from './features/screenshots';
import { toastsOn } from './hierarchy/toasts';
import { WindowManager } from './hierarchy/window-manager';
import { PhoneHost } from './host';
import type { Identity } from './identity';
import { AndroidInput } from './input/android-input';
import { Clipboard } from './input/clipboard';
import { Keyboards } from './input/keyboards';
import { unlessPortalError } from './portal/access';
import { RunChanges } from './run-changes';
import type { Scrcpy } from './scrcpy/scrcpy';
import { AddOns } from './setup/add-ons';
import { androidFindings } from './setup/findings';

const COMMAND_TIMEOUT_MS = 120_000;
/** A phone that does not answer must not keep a run or the app from ending. The next connection restores the rest. */
const RESTORE_TIMEOUT_MS = 5000;
const CLOSE_TIMEOUT_MS = 3000;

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

/** An Android device. It needs no set-up, and uses the snapshot helper, scrcpy, the Portal or ADBKeyBoard where it can. */
export class AndroidDevice implements Device {
  readonly id: string;
  readonly name: string;
  readonly simulated: boolean;
  readonly platform = ANDROID.platform;
  readonly capabilities = ANDROID.capabilities;
  readonly description = 'an Android device';
  readonly apps: Apps;
  readonly links: Links;
  readonly commands: Commands = { run: (script, options) => this.runCommand(script, options) };
  readonly network: Network;
  readonly touch: AndroidInput;
  readonly video: Video;
  readonly files: Files;
  readonly permissions: AndroidPermissions;
  readonly deviceSettings: AndroidDeviceSettings;
  readonly input: AndroidInput;
  readonly clipboard: Clipboard;
  readonly display: AndroidDisplay;
  readonly capture: Capture;
  readonly diagnostics: AndroidDiagnostics;
  readonly addOns: AddOns;
  readonly parts: PhoneParts;
  readonly root: Root;
  private readonly conditions: AndroidConditions;
  private connection: Connection;

  constructor(
    private readonly shell: Shell,
    readonly identity: Identity,
    context: ProviderContext,
    scrcpyFile: PhoneParts['scrcpyFile'],
  ) {
    this.id = shell.serial;
    this.name = identity.model || shell.serial;
    this.simulated = identity.simulated;
    const host = new PhoneHost(context, this.id, identity);
    const scrcpy = (): Scrcpy => this.connection.scrcpy;
    const [screenshots, windowManager] = [new Screenshots(shell), new WindowManager(shell)];
    const changes = new RunChanges(shell, () => ({
      portal: this.connection.portal,
      deviceSettings: this.deviceSettings,
    }));
    this.root = new Root(shell, () => host.rootMode());
    this.apps = this.links = new Apps(
      shell,
      (signal) => this.labels(signal),
      (app, signal) => this.conditions.keepLanguage(app, signal),
    );
    this.files = new Files(shell);
    this.permissions = new AndroidPermissions(shell);
    this.deviceSettings = new AndroidDeviceSettings(shell, this.files, changes);
    this.network = networkOf(shell);
    this.input = this.touch = new AndroidInput(scrcpy, () => this.connection.helper, this.root);
    this.clipboard = new Clipboard(shell, scrcpy, {
      apiLevel: identity.apiLevel,
      isInRun: () => changes.isRunning,
    });
    const namesWindows = (): boolean => this.connection.hierarchy.namesWindows;
    this.display = new AndroidDisplay(shell, { input: this.input, changes, windowManager, namesWindows });
    this.conditions = new AndroidConditions({
      shell,
      changes,
      deviceSettings: this.deviceSettings,
      display: this.display,
    });
    this.diagnostics = new AndroidDiagnostics(shell);
    this.capture = {
      screenshot: (signal) => this.connected(signal).then(() => screenshots.take(signal)),
      assertAllowed: (signal) => screenshots.assertAllowed(signal),
    };
    this.video = {
      record: (ms, file, options) =>
        this.connected(options.signal).then(() => recordScreen(shell, ms, file, options)),
      mirror: (signal) => scrcpy().video(signal),
    };
    this.parts = {
      shell,
      apps: this.apps,
      input: this.input,
      clipboard: this.clipboard,
      keyboards: new Keyboards(shell),
      changes,
      windowManager,
      scrcpyFile,
      host,
    };
    this.addOns = new AddOns(this.parts, (signal) => this.connected(signal));
    this.connection = new Connection(this.parts);
  }

  get backends(): Backends | undefined {
    const { scrcpy, hierarchy, backends } = this.connection;
    return (scrcpy.current ?? scrcpy.problem) && hierarchy.isConnected ? backends : undefined;
  }

  get hasUnconfirmedInput(): boolean {
    return this.input.unconfirmed.size > 0;
  }

  get omitsViews(): boolean {
    return this.connection.hierarchy.omitsViews;
  }

  connected(signal: AbortSignal): Promise<Connection> {
    return this.connection.ready(signal);
  }

  async connect(signal: AbortSignal, options?: ReadOptions): Promise<Backends> {
    const connection = await this.connected(signal);
    await Promise.all([connection.hierarchy.connect(signal, options), this.input.choose(signal)]);
    await connection.text.methods(signal);
    return connection.backends;
  }

  /** Forgets the backends, which are chosen again. */
  resetConnection(): void {
    this.connection = new Connection(this.parts, this.connection.end());
  }

  async read(signal: AbortSignal, options?: ReadOptions): Promise<ScreenRead> {
    return (await this.connected(signal)).hierarchy.read(signal, options);
  }

  async date(signal: AbortSignal): Promise<string> {
    return (await this.runCommand('date', { signal, rootMode: 'never' })).stdout;
  }

  toasts(signal: AbortSignal): Promise<Toast[]> {
    return toastsOn(this.shell, signal);
  }

  includeAllViews(): void {
    this.connection.hierarchy.needsAllViews = true;
  }

  async *findings(signal: AbortSignal): AsyncGenerator<Finding> {
    yield* await androidFindings(this.shell, await this.connected(signal), signal);
  }

  confirmInput(): void {
    this.input.confirm();
  }

  async textInputFor(text: string, isSecret: boolean, signal: AbortSignal): Promise<TextInput> {
    return (await this.connected(signal)).text.textInputFor(text, isSecret, signal);
  }

  async beginRun(signal: AbortSignal, { isTest = false }: DeviceRunOptions = {}): Promise<void> {
    const { changes, clipboard } = this.parts;
    if (changes.isRunning) return;
    const { portal } = await this.connected(signal);
    await clipboard.previewEnded(signal);
    changes.isRunning = true;
    changes.isTest = isTest;
    await Promise.all([portal.hideOverlay(signal), isTest && changes.rememberSettings(signal)]);
  }

  applyCondition(condition: Condition, test: ConditionContext, signal: AbortSignal): Promise<void> {
    return this.conditions.apply(condition, test, signal);
  }

  async endRun(): Promise<void> {
    this.conditions.end();
    const { changes, clipboard, keyboards } = this.parts;
    changes.isRunning = this.connection.hierarchy.needsAllViews = false;
    const restored = Promise.all([
      this.connection.helper.release(),
      changes.restore().then((isRestored) => isRestored || this.connection.cleanUpAgain()),
      clipboard.needsRestoring && clipboard.restore(),
      keyboards.idle(),
    ]);
    await abortable(restored, AbortSignal.timeout(RESTORE_TIMEOUT_MS)).catch(() => undefined);
  }

  async close(): Promise<void> {
    const signal = AbortSignal.timeout(CLOSE_TIMEOUT_MS);
    const inTime = (work: Promise<unknown>): Promise<unknown> =>
      abortable(work, signal).catch(() => undefined);
    await inTime(Promise.all([this.endRun(), this.clipboard.idle()]));
    await inTime(this.connection.end());
    // Work that this aborted, such as a starting scrcpy server, removes its file.
    await setImmediate();
    await inTime(this.shell.idle());
  }

  private async runCommand(
    script: string,
    { signal, rootMode, stdin = () => Readable.from([]) }: CommandOptions,
  ): Promise<CommandResult> {
    const ownMode = await this.root.deviceMode();
    if (ownMode === 'never' && rootMode === 'required') {
      throw newError.SHELL_FAILED(
        `The profile of ${this.id} forbids root.`,
        'Change its root mode, or run the command without root.',
      );
    }
    // Both need UiAutomation, which has one client at a time.
    if (/\b(uiautomator|instrument)\b/.test(script))
      await abortable(this.connection.helper.release(), signal);
    const mode = ownMode === 'never' ? ownMode : (rootMode ?? ownMode ?? 'never');
    const options = { signal, stdin, timeoutMs: COMMAND_TIMEOUT_MS };
    const { stdout, stderr, exitCode } = await this.root.run(
      { script, words: ['sh', '-c', script], mode },
      options,
    );
    return { stdout: stdout.toString(), stderr, exitCode };
  }

  private async labels(signal: AbortSignal): Promise<Map<string, string>> {
    const { portal } = await this.connected(signal);
    const apps = await portal
      .bound(signal)
      .then((found) => found?.apps(signal))
      .catch(unlessPortalError);
    return new Map((apps ?? []).map(({ packageName, label }) => [packageName, label]));
  }
}
