import { sleep } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import { poll } from '#shared/poll';
import type { Screen } from '#shared/screen/model';
import type { LogListener, LogWatch } from '../../device';
import type { Shell } from '../adb/shell';
import { CrashReports, type FoundCrash, lacksStack } from './crash-reports';
import { EchoFilter, type ThreadLine } from './lines';
import { Logcat } from './logcat';
import { appOpenedBy, Processes } from './processes';
import { UnloggedCrashes } from './unlogged-crashes';

const TRY_AGAIN_MS = 1000;
const POLL_INTERVAL_MS = 100;
const STACK_TIMEOUT_MS = 4000;

/** Follows a phone's log for one run. It closes the stream only to read up to a known end. */
export class AndroidLogWatch implements LogWatch {
  readonly begun: Promise<void>;
  private readonly logcat: Logcat;
  private readonly reports: CrashReports;
  private readonly processes = new Processes();
  private readonly echoes = new EchoFilter();
  private readonly unlogged: UnloggedCrashes;
  private hasPlace = false;
  private isSilent = true;
  private waiting: ((trouble?: TapwardenError) => void)[] = [];
  private following = new AbortController();
  private reporting = false;

  constructor(
    private readonly shell: Shell,
    private readonly listener: LogListener,
    private readonly signal: AbortSignal,
  ) {
    this.logcat = new Logcat(shell);
    this.reports = new CrashReports(listener.isWatched);
    this.unlogged = new UnloggedCrashes(shell, listener, signal);
    signal.addEventListener('abort', () => this.following.abort(), { once: true });
    this.begun = this.catchUp().then(() => undefined);
    void this.run();
  }

  get isReadingCrash(): boolean {
    return this.reporting;
  }

  saw(screen: Screen): void {
    if (!this.unlogged.saw(screen)) return;
    this.reporting = true;
    void this.catchUp();
  }

  actionStarts(mayEndApps: boolean): void {
    this.unlogged.actionStarts(mayEndApps);
  }

  catchUp(): Promise<TapwardenError | undefined> {
    if (this.signal.aborted) return Promise.resolve(undefined);
    this.following.abort();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  private async run(): Promise<void> {
    for (let isFirst = true; !this.signal.aborted; isFirst = false) {
      const served = this.waiting.splice(0);
      const [trouble] = await Promise.all([
        this.readToEnd().catch((error: unknown) => TapwardenError.from(error)),
        isFirst && this.unlogged.begin(),
      ]);
      // After the log, whose report of the same crash has the stack.
      if (!isFirst && served.length > 0)
        for (const crash of await this.unlogged.find(this.isSilent)) this.listener.onCrash(crash);
      this.reporting = false;
      if (trouble) this.listener.onError(trouble);
      for (const resolve of served) resolve(trouble);
      if (this.waiting.length === 0) await this.follow();
    }
    for (const resolve of this.waiting) resolve();
  }

  /** Ends when somebody wants to catch up, a crash shows, or the stream has broken. */
  private async follow(): Promise<void> {
    if (this.signal.aborted) return;
    const { signal } = (this.following = new AbortController());
    try {
      for await (const lines of this.hasPlace ? this.logcat.follow(signal) : []) {
        this.take(lines);
        if ((this.reporting = this.reports.crashes.length > 0)) return;
      }
    } catch {
      // The next read reports the error, if it persists.
    }
    await sleep(TRY_AGAIN_MS, signal).catch(() => undefined);
  }

  private async readToEnd(): Promise<undefined> {
    const { logcat, reports, shell, signal } = this;
    if (!this.hasPlace) {
      const [{ output }] = await Promise.all([
        shell.run(['ps', '-A', '-o', 'PID,NAME'], { signal, timeoutMs: 5000 }).catch(() => ({ output: '' })),
        logcat.skipToEnd(signal),
      ]);
      this.processes.list(output);
      this.hasPlace = true;
      return;
    }
    try {
      // A report has no last line. It is whole once it has its stack and has stopped growing.
      const isComplete = async (): Promise<boolean> => {
        const before = JSON.stringify(reports.crashes);
        this.take(await logcat.rest(signal));
        const { crashes } = reports;
        this.reporting = crashes.length > 0;
        if (!crashes.some(lacksStack)) return JSON.stringify(crashes) === before;
        return sleep(POLL_INTERVAL_MS, signal).then(() => false);
      };
      await poll(isComplete, { until: Boolean, timeoutMs: STACK_TIMEOUT_MS, signal });
    } finally {
      for (const crash of reports.take()) await this.report(crash);
    }
  }

  private take(lines: ThreadLine[]): void {
    for (const line of lines) {
      const [writer, opened] = [this.processes.follow(line), appOpenedBy(line)];
      if (/^Activity(Task)?Manager$/.test(line.tag)) this.isSilent = false;
      if (opened) this.listener.onOpened(opened);
      this.reports.add(line, writer);
      const { time, pid, level, tag, text } = this.echoes.apply(line);
      this.listener.onLine({ time, pid, level, tag, text }, writer);
    }
  }

  private async report({ pid, ...crash }: FoundCrash): Promise<void> {
    this.unlogged.reported({ ...crash, pid });
    const thread = crash.kind === 'anr' && (await this.mainThreadOf(pid).catch(() => undefined));
    this.listener.onCrash(thread ? { ...crash, stack: `${thread}\n\n${crash.stack}` } : crash);
  }

  /** The log has no stack for an ANR. Android writes the threads to a file, which this prints. */
  private async mainThreadOf(pid: number): Promise<string | undefined> {
    const { output } = await this.shell.run(['dumpsys', 'activity', 'lastanr-traces'], {
      signal: this.signal,
      timeoutMs: STACK_TIMEOUT_MS,
    });
    const threads = output.split(/^----- pid /m).find((part) => part.startsWith(`${pid} at `));
    return /^"main" .*(?:\n.+)*/m.exec(threads ?? '')?.[0];
  }
}
