import { setMaxListeners } from 'node:events';
import { abortable } from '#shared/abort';
import { definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { stopped, type TapwardenError } from '#shared/errors';
import type { RunResult, NewEvent } from '#shared/runs/events';
import { type Crash, formatCrash } from '#shared/runs/evidence';
import type { Screen } from '#shared/screen/model';
import { shorten } from '#shared/text';
import type { ResolvedTarget } from '../../actions/executor';
import type { Device, LogWatch } from '../../devices/device';
import { maskLogText, showsSecret } from '../../masking/screens';
import { DeviceLogBuffer } from '../../runs/store/device-log-buffer';
import type { RunWriter } from '../../runs/store/run-writer';
import type { Secrets } from '../../storage/secrets';
import type { Policy } from '../policy/policy';
import { isDisconnect } from '../reconnector';
import { VideoRecorder, mayShowSecret } from './video-recorder';

/** An app may crash in a loop while a person continues manually. */
const MAX_CRASHES = 20;
const MAX_HEADLINE_LENGTH = 300;
const MAY_END_APPS: DeviceAction['action'][] = [
  'stop_app',
  'kill_app',
  'clear_app_data',
  'set_permission',
  'install',
  'uninstall',
  'shell',
];

export interface EvidenceOptions {
  device: Device;
  runLog: RunWriter;
  secrets: Secrets;
  signal: AbortSignal;
  /** The apps under test. Without any, each app that the run opens or acts in. */
  apps?: string[];
  onCrash?: (crash: Crash) => void;
}

/** A flow's own video, in which nothing can be masked. */
interface VideoGuard {
  /** Ends the video before a secret or a password may be typed. */
  end: () => Promise<unknown>;
  discard: () => void;
}

/** Collects a run's evidence: the device's log, crashes, versions and video. */
export class EvidenceCollector {
  /** The first crash of an app under test. */
  crash?: Crash;
  /** The last step that was sent before that crash, or 0. */
  crashedAfter?: number;
  /** Whether the device's log could not always be read. */
  hasLogError = false;
  private videoGuard?: VideoGuard;
  private readonly namedApps: Set<string>;
  private readonly seenApps = new Set<string>();
  private readonly described = new Set<string>();
  private readonly ending = new AbortController();
  private readonly writes = new Set<Promise<unknown>>();
  private readonly log: DeviceLogBuffer;
  private readonly watch: LogWatch;
  private videoRecorder?: VideoRecorder;
  /** The last action that was sent, and the app that it went to. */
  private last?: { step: number; app: string };
  /** The crashes from before the first action, of apps that may yet turn out to be under test. */
  private early: Crash[] = [];
  /** The app that was in front when the run began. */
  private frontApp?: string;
  private readonly expected: ((headline: string) => Promise<boolean>)[] = [];
  /** Page errors that are still being compared with the expected ones. */
  private comparing: Promise<unknown> = Promise.resolve();
  private crashes = 0;
  private countsFailedRequests = false;

  constructor(private readonly options: EvidenceOptions) {
    const { device, runLog, secrets, apps } = options;
    const { signal } = this.ending;
    setMaxListeners(0, signal);
    this.namedApps = new Set(apps);
    this.log = new DeviceLogBuffer(runLog, (text) => maskLogText(text, secrets));
    this.watch =
      device.diagnostics.watchLog?.(
        {
          // Until the first action it may not be known which app is under test.
          isWatched: (app) =>
            this.testedApps.has(app) || (!this.last && !device.diagnostics.isOwnSurface?.(app)),
          watched: () => [...this.testedApps],
          onLine: (line, app) =>
            this.log.add(app && this.testedApps.has(app) ? { ...line, ofApp: true } : line),
          onOpened: (app) => this.last && this.addApp(app),
          onCrash: (crash) => this.unlessExpected(crash),
          onFailedRequest: (crash) => this.countsFailedRequests && this.unlessExpected(crash),
          // A disconnect has a note of its own, and loses no lines.
          onError: (trouble) => !isDisconnect(trouble) && this.noteLogError(trouble),
        },
        signal,
      ) ?? {};
    this.record(device.diagnostics.system(signal).then((system) => ({ type: 'system_described', system })));
  }

  recordVideo(policy: Policy): void {
    const { device, runLog, secrets, signal } = this.options;
    if (runLog.recording === 'none') this.note('There is no video, because the recording level is none.');
    else if (policy.forbids('record_screen'))
      this.note('There is no video, because a rule denies recording the screen.');
    else this.videoRecorder = new VideoRecorder(device, runLog, secrets, signal);
  }

  guardVideo(guard: VideoGuard | undefined): void {
    this.videoGuard = guard;
  }

  /** Names an app under test that was not known at the start. */
  test(app: string): void {
    this.namedApps.add(app);
    this.reviewEarlyCrashes();
  }

  /** Declares errors of a web page that do not count as crashes. */
  expect(fits: (headline: string) => Promise<boolean>): void {
    this.expected.push(fits);
  }

  /** From here on, a server error is a crash also if a script of the page made the request. */
  countFailedRequests(): void {
    this.countsFailedRequests = true;
  }

  /** An error's message as the run stores it. */
  headlineOf(message: string): string {
    return shorten(maskLogText(message, this.options.secrets), MAX_HEADLINE_LENGTH);
  }

  saw(screen: Screen): void {
    this.videoRecorder?.saw(screen);
    if (this.videoGuard && showsSecret(screen)) this.videoGuard.discard();
    if (!this.last && this.namedApps.size === 0 && this.frontApp === undefined) {
      this.frontApp = screen.app;
      this.reviewEarlyCrashes();
    }
    this.watch.saw?.(screen);
  }

  async beforeAction(action: DeviceAction, screen: Screen): Promise<void> {
    await this.watch.begun;
    this.watch.saw?.(screen);
    await this.videoRecorder?.beforeAction(action, screen);
    if (this.videoGuard && mayShowSecret(action, screen, this.options.secrets)) await this.videoGuard.end();
  }

  /** An app that has left the front may have crashed, and its report must not be attached to the next step. */
  async ruleOutCrash(screen: Screen): Promise<void> {
    const { last, watch } = this;
    if (watch.isReadingCrash || (last && last.app !== screen.app && this.testedApps.has(last.app)))
      await watch.catchUp?.();
    await this.comparing;
  }

  /** From here on, lines and crashes are this step's. */
  async actionStarts(step: number, action: DeviceAction, { screen, target }: ResolvedTarget): Promise<void> {
    await this.log.nextStep();
    this.watch.actionStarts?.(MAY_END_APPS.includes(action.action));
    const isOpening = action.action === 'launch' || action.action === 'switch_app';
    const opened = isOpening ? target.app : undefined;
    // A flow may call its app by an everyday name.
    if (isOpening && opened && this.namedApps.delete(action.package)) this.namedApps.add(opened);
    this.last = { step, app: opened ?? screen.app };
    if (opened ?? ['pointer', 'field', 'list'].includes(definitionOf(action.action).targetKind))
      this.addApp(this.last.app);
  }

  async afterAction(before: Screen, after: Screen): Promise<void> {
    if (after.app !== before.app || this.namedApps.has(after.app)) this.addApp(after.app);
    this.watch.saw?.(after);
    await this.log.write();
  }

  /** Reads the log to its end, and returns the final result: a crash overrides any other result. Never rejects. */
  async close(ending: RunResult): Promise<RunResult> {
    const videoSaved = this.videoRecorder?.end();
    try {
      const trouble = await this.unlessStopped(
        Promise.resolve(this.watch.begun).then(() => this.watch.catchUp?.()),
      );
      if (trouble && ending.outcome !== 'error') this.noteLogError(trouble);
      await this.unlessStopped(this.comparing);
      for (const app of this.namedApps) this.addApp(app);
      await this.unlessStopped(Promise.all(this.writes));
    } catch {
      // After Stop, the evidence stays incomplete.
    }
    this.ending.abort(stopped('The run has ended.'));
    await Promise.allSettled([...this.writes, this.log.write(), videoSaved]);
    return this.crash ? { outcome: 'failed', reason: formatCrash(this.crash) } : ending;
  }

  private get testedApps(): Set<string> {
    return this.namedApps.size > 0 ? this.namedApps : this.seenApps;
  }

  /** The version is asked for only now, because the run may have installed the app. */
  private addApp(app: string): void {
    const { diagnostics } = this.options.device;
    if (app !== '' && !diagnostics.isOwnSurface?.(app)) this.seenApps.add(app);
    this.reviewEarlyCrashes();
    if (!this.testedApps.has(app) || this.described.has(app)) return;
    this.described.add(app);
    const version = diagnostics.versionOf?.(app, this.ending.signal).catch(() => undefined);
    this.record(Promise.resolve(version).then((found) => ({ type: 'app_described', app: found ?? { app } })));
  }

  private reviewEarlyCrashes(): void {
    const { early } = this;
    this.early = [];
    for (const crash of early) this.crashed(crash);
  }

  private unlessExpected(crash: Crash): void {
    if (!['script', 'http'].includes(crash.kind) || this.expected.length === 0) return this.crashed(crash);
    this.comparing = this.comparing.then(async () => {
      const matches = await Promise.all(this.expected.map((fits) => fits(crash.headline).catch(() => false)));
      if (!matches.includes(true)) this.crashed(crash);
    });
  }

  private crashed(found: Crash): void {
    if (!this.testedApps.has(found.app) && (this.namedApps.size > 0 || found.app !== this.frontApp)) {
      if (this.early.length < MAX_CRASHES) this.early.push(found);
      return;
    }
    if (this.ending.signal.aborted || ++this.crashes > MAX_CRASHES) return;
    const stack = maskLogText(found.stack, this.options.secrets);
    const crash = { ...found, headline: this.headlineOf(found.headline), stack };
    this.record({ type: 'crashed', crash, step: this.last?.step });
    this.crash ??= crash;
    this.crashedAfter ??= this.last?.step ?? 0;
    this.options.onCrash?.(crash);
  }

  private noteLogError({ message }: TapwardenError): void {
    if (this.hasLogError) return;
    this.hasLogError = true;
    this.note(`The device's log could not be read, so a crash may go unnoticed. ${message}`);
  }

  private note(text: string): void {
    this.record({ type: 'noted', about: 'guard', text });
  }

  /** In the background, and never after the run's end. Missing evidence does not fail the run. */
  private record(event: NewEvent | Promise<NewEvent>): void {
    if (this.ending.signal.aborted) return;
    const write: Promise<unknown> = Promise.resolve(event)
      .then((ready) => this.options.runLog.record(ready))
      .catch(() => undefined)
      .finally(() => this.writes.delete(write));
    this.writes.add(write);
  }

  private unlessStopped<T>(work: Promise<T>): Promise<T> {
    return abortable(work, this.options.signal);
  }
}
