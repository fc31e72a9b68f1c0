import pLimit from 'p-limit';
import { explain, stopped } from '#shared/errors';
import type { Repair } from '#shared/flows/reports';
import type { RunResult } from '#shared/runs/events';
import { type Crash, formatCrash } from '#shared/runs/evidence';
import type { Check } from '#shared/screen/checks';
import { deviceLocked, type Frame, type Screen } from '#shared/screen/model';
import { secretsNamedIn } from '#shared/secret-references';
import type { Settings } from '#shared/settings';
import type { ModelHelpers } from '../actions/prepare';
import type { Device, DeviceRunOptions, EndHold } from '../devices/device';
import type { DeviceRegistry } from '../devices/registry';
import type { Tunnels } from '../devices/tunnels';
import { nullRunLog, type RunLog } from '../runs/store/run-log';
import type { RunHeader, RunStore } from '../runs/store/run-store';
import type { EventListener, RunWriter } from '../runs/store/run-writer';
import type { Release } from '../storage/locks';
import type { Secrets } from '../storage/secrets';
import { Approval } from './approval';
import { runCheck } from './assertions';
import { EvidenceCollector } from './evidence/evidence-collector';
import { Gate } from './gate';
import { Policy } from './policy/policy';
import { Reaction } from './reaction';
import { Reconnector } from './reconnector';
import { type Approver, RunControl } from './run-control';
import { RunSignals } from './run-signals';
import { CurrentScreen, type WaitOptions } from './screen/current-screen';
import { type FrameListener, ScreenReader } from './screen/screen-reader';
import type { Proposal, StepContext, StepResult } from './step';
import { Tester } from './tester';

interface SessionServices {
  devices: DeviceRegistry;
  runs: RunStore;
  secrets: Secrets;
  preferences: { settings: () => Promise<Settings> };
}

export interface SessionOptions {
  /** Aborting it stops the run, and its reason becomes the run's. */
  signal: AbortSignal;
  /** Missing for a single command, which records nothing and restores nothing. */
  header?: Omit<RunHeader, 'device'>;
  /** A person drives. The caller locks the device for each action, and neither a crash nor a disconnect ends the run. */
  isManual?: boolean;
  /** The packages under test, as far as they are known. */
  apps?: string[];
  /** From the settings by default, as is the header's `recording`. */
  video?: boolean;
  /** False skips screenshots that nobody would look at. */
  screenshots?: boolean;
  deviceOptions?: DeviceRunOptions;
  approver?: Approver;
  onEvent?: EventListener;
  onFrame?: FrameListener;
}

export type FinalResult = RunResult & { steps: number; crash?: Crash; repair?: Repair };

/**
 * One run on one device. It owns the device's lock, the log, the current screen, pausing and reconnecting.
 * Whatever it records or returns has its secrets masked. Its calls to the device run one at a time.
 */
export class RunSession implements StepContext {
  readonly secrets: Secrets;
  readonly tunnels: Tunnels;
  readonly signals: RunSignals;
  readonly control: RunControl;
  readonly tester: Tester;
  readonly policy: Policy;
  readonly reconnector: Reconnector;
  readonly screen: CurrentScreen;
  readonly reaction = new Reaction();
  readonly evidence?: EvidenceCollector;
  /** The model that actions may ask, if the run has one. */
  helpers?: ModelHelpers;
  /** Never rejects. */
  readonly ended: Promise<FinalResult>;
  /** Ends the run and releases the device. The first result counts, unless the app has crashed. */
  readonly end: (result: RunResult & { repair?: Repair }) => Promise<FinalResult>;
  readonly log: RunLog;
  /** Whether Stop ended it. The result does not say so if the app crashed too. */
  wasStopped = false;
  private readonly approval = new Approval(this);
  private readonly mutex = pLimit(1);
  private readonly endHold?: EndHold;
  private isScreenLocked = false;

  static async open(services: SessionServices, device: Device, options: SessionOptions): Promise<RunSession> {
    const { header, isManual, onEvent = () => undefined } = options;
    const { id, name, simulated } = device;
    const settings = await services.preferences.settings();
    const release = isManual ? () => Promise.resolve() : await services.devices.lock(id);
    try {
      const recording = header?.recording ?? settings.recording;
      const writer =
        header &&
        (await services.runs.create({ ...header, recording, device: { id, name, simulated } }, onEvent));
      return new RunSession(services, device, options, settings, release, writer);
    } catch (error) {
      await release();
      throw error;
    }
  }

  private constructor(
    { devices, secrets, preferences }: SessionServices,
    readonly device: Device,
    private readonly options: SessionOptions,
    settings: Settings,
    private readonly release: Release,
    writer?: RunWriter,
  ) {
    const { header, isManual, apps, approver = {}, onFrame } = options;
    const isAutomated = header !== undefined && !isManual;
    const log = (this.log = writer ?? nullRunLog);
    const signals = (this.signals = new RunSignals(options.signal));
    // A person who drives may leave at any time, so their session ends when it is idle.
    this.endHold = isAutomated ? device.rental?.hold(secrets.mask(header.goal)) : undefined;
    this.secrets = secrets;
    this.tunnels = devices.tunnels;
    this.control = new RunControl(header?.ask ?? 'never', {
      log,
      signals,
      approver,
      acceptText: (text) => this.acceptText(text),
    });
    this.tester = new Tester(log, signals, approver);
    this.policy = new Policy(settings, { apps: new Set(header?.allowedApps), secrets: new Set() }, () =>
      preferences.settings(),
    );
    const timeoutMs = isAutomated ? settings.reconnectSeconds * 1000 : 0;
    this.reconnector = new Reconnector(
      (signal) => devices.reconnect(device, signal),
      timeoutMs,
      log,
      signals,
    );
    // Nothing gets past a stop: no `optional`, no `retry`, no planner. The collector turns it into a failure.
    const onCrash = (crash: Crash): unknown => isAutomated && signals.crash(stopped(formatCrash(crash)));
    this.evidence =
      writer &&
      new EvidenceCollector({ device, runLog: writer, secrets, signal: signals.stop, apps, onCrash });
    if (isAutomated && (options.video ?? settings.video)) this.evidence?.recordVideo(this.policy);
    const reader = new ScreenReader(device, secrets, {
      screenshots: options.screenshots,
      capturesEarly: () => isAutomated && this.control.ask !== 'every',
      onFrame,
      onScreen: (screen) => {
        this.isScreenLocked = isAutomated && screen.locked === true;
        this.evidence?.saw(screen);
      },
    });
    this.screen = new CurrentScreen(reader, this.reconnector, log, signals);
    let claim: (result: Parameters<RunSession['end']>[0]) => void;
    this.ended = new Promise<RunResult>((resolve) => (claim = resolve)).then((result) => this.close(result));
    this.end = (result) => (claim(result), this.ended);
  }

  get id(): string {
    return this.log.id;
  }

  get frame(): Frame {
    return this.screen.frame;
  }

  /** From here on, the device records what is changed on it, and restores that at the end. */
  async prepareDevice(signal = this.signals.stop): Promise<void> {
    await this.reconnector.retry(async () => this.device.beginRun?.(signal, this.options.deviceOptions));
  }

  /** Reads a settled screen. With `ready`, it waits a few seconds for one that meets it. */
  observe(ready?: (screen: Screen) => boolean): Promise<Frame> {
    return this.mutex(() => this.screen.observe(ready));
  }

  /** Returns the first screen that is `wanted`, or the last one at the timeout. */
  waitFor(wanted: (screen: Screen) => boolean | Promise<boolean>, options: WaitOptions): Promise<Frame> {
    return this.screen.waitFor(wanted, options, this.mutex);
  }

  readToasts(): Promise<Frame> {
    return this.mutex(() => this.screen.readToasts());
  }

  /** Comes before a negative assertion passes. While the last action has had no visible effect, it keeps watching. */
  async waitForReaction(): Promise<Frame> {
    const { reaction, frame } = this;
    if (reaction.saw(frame.screen) || reaction.remainingMs === 0) return frame;
    return this.waitFor((screen) => reaction.saw(screen), { timeoutMs: reaction.remainingMs, toasts: true });
  }

  /** `signal` stops only this action, where Stop must not end the run. */
  async act(proposal: Proposal, signal?: AbortSignal): Promise<StepResult> {
    const run = (): Promise<StepResult> => new Gate(this, this.approval, proposal).run();
    const result = await this.mutex(() => (signal ? this.signals.replacedBy(signal, run) : run()));
    return { ...result, message: this.secrets.mask(result.message) };
  }

  /** Returns the failure, if there is one. */
  check(check: Check): Promise<RunResult | undefined> {
    return runCheck(this, check);
  }

  /** Waits while the run is paused, and for a manual action that has begun. Returns whether it was paused. */
  async waitWhilePaused(): Promise<boolean> {
    const wasPaused = await this.control.waitWhilePaused();
    return this.mutex(() => Promise.resolve(wasPaused));
  }

  /** Masks a goal or a hint, and lets the planner type the secrets that it names. */
  acceptText(given: string): string {
    const text = this.secrets.mask(given);
    for (const name of secretsNamedIn(text)) this.policy.scope?.secrets.add(name);
    return text;
  }

  private async close({ repair, ...claimed }: Parameters<RunSession['end']>[0]): Promise<FinalResult> {
    const { problem } = deviceLocked();
    // What fails behind the lock screen says nothing about the app.
    const result: RunResult =
      claimed.outcome === 'failed' && this.isScreenLocked
        ? { outcome: 'error', reason: `${explain(problem)} ${claimed.reason}`, problem }
        : claimed;
    const final = await this.mutex(async () => (await this.evidence?.close(result)) ?? result);
    if (this.options.header) await this.device.endRun?.();
    await this.endHold?.(
      { outcome: final.outcome, reason: this.secrets.mask(final.reason) },
      this.options.deviceOptions,
    );
    // The device is free by the time anybody learns that the run has ended.
    await this.mutex(this.release);
    const masked = await this.log.end(final);
    this.wasStopped = this.options.signal.aborted;
    // Ends whatever still waits for this run.
    this.signals.abort(stopped('The run has ended.'));
    return {
      ...masked,
      steps: this.log.steps,
      crash: this.evidence?.crash,
      repair: masked.outcome === 'failed' ? repair : undefined,
    };
  }
}
