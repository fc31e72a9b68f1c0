import type { Crash } from '#shared/runs/evidence';
import type { Screen } from '#shared/screen/model';
import type { LogListener } from '../../device';
import type { Shell } from '../adb/shell';
import type { FoundCrash } from './crash-reports';
import { appOf } from './lines';

const ANSWER_TIMEOUT_MS = 5000;
const NO_STACK =
  'The log of this phone has no stack for it. "tapwarden doctor" checks whether the log is silenced.';
/** By the reason's number in `ApplicationExitInfo`. */
const KINDS: Partial<Record<string, Crash['kind']>> = { 4: 'java', 5: 'native', 6: 'anr' };

/** The crashes in `dumpsys activity exit-info`, which Android 11 and later keep apart from the log. */
function parseExits(dumpsys: string): (FoundCrash & { time: string })[] {
  const records = dumpsys.matchAll(
    /timestamp=(\S+ \S+) pid=(\d+).*\n\s*process=(\S+) reason=(\d+) \((.*?)\)(?= sub| status).*(?:\n.*?description=(.*?) state=)?/g,
  );
  return [...records].flatMap(
    ([, time = '', pid, process = '', reason = '', name = '', description = 'null']) => {
      const kind = KINDS[reason];
      const headline = `Android ended it with the reason ${name}${/^(null|crash)$/.test(description) ? '' : `, ${description}`}`;
      return kind ? [{ kind, app: appOf(process), pid: Number(pid), time, headline, stack: NO_STACK }] : [];
    },
  );
}

/** The crash that the system's dialog reports. The window's title is the same in every language. */
function crashShownIn(window: string): Crash | undefined {
  const [, what, process] = /^Application (Error|Not Responding): (\S+)/.exec(window) ?? [];
  if (process === undefined) return undefined;
  const kind = what === 'Error' ? 'java' : 'anr';
  return { kind, app: appOf(process), headline: "the system's dialog says so", stack: NO_STACK };
}

/** Finds the crashes that the log does not show, because some phones come with their log silenced. */
export class UnloggedCrashes {
  /** By the phone's clock. */
  private since?: string;
  private screen?: Pick<Screen, 'app' | 'window'>;
  private firstWindow?: string;
  /** An app under test that left the foreground although none of our actions closed it. */
  private left?: string;
  private mayEndApps = false;
  private readonly reportedPids = new Set<number>();
  private readonly reportedApps = new Set<string>();
  /** A crashed process may live on behind its dialog. Its later exit is the same crash. */
  private readonly awaitedExits = new Set<string>();

  constructor(
    private readonly shell: Shell,
    private readonly listener: Pick<LogListener, 'isWatched' | 'watched'>,
    private readonly signal: AbortSignal,
  ) {}

  async begin(): Promise<void> {
    const now = await this.ask(['date', '+%Y-%m-%d %H:%M:%S.%N']);
    this.since ??= /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}/.exec(now ?? '')?.[0];
  }

  /** Returns whether the screen shows a new crash. A dialog from before the run counts only if it stays. */
  saw({ app, window }: Screen): boolean {
    const [before, shown] = [this.screen, crashShownIn(window)];
    if (!before && shown) this.awaitedExits.add(shown.app);
    this.firstWindow ??= window;
    this.screen = { app, window };
    if (window !== this.firstWindow) this.firstWindow = '';
    if (before && before.app !== app && !this.mayEndApps && this.listener.isWatched(before.app))
      this.left = before.app;
    return window !== this.firstWindow && window !== before?.window && this.isNew(shown);
  }

  actionStarts(mayEndApps: boolean): void {
    this.mayEndApps = mayEndApps;
    if (mayEndApps) this.left = undefined;
  }

  /** Called for a crash that has been reported. */
  reported({ app, pid }: Crash & { pid?: number }): void {
    this.reportedApps.add(app);
    if (pid !== undefined) this.reportedPids.add(pid);
  }

  /** Never rejects. `isLogSilent` allows the weakest sign of a crash, a process that is gone. */
  async find(isLogSilent: boolean): Promise<Crash[]> {
    const { since, left } = this;
    this.left = undefined;
    const apps = since === undefined ? [] : this.listener.watched();
    const reports = await Promise.all(apps.map((app) => this.ask(['dumpsys', 'activity', 'exit-info', app])));
    const found: Crash[] = [];
    const add = (crash: Crash, pid?: number): void => {
      found.push(crash);
      this.reported({ ...crash, pid });
    };
    for (const { time, pid, ...crash } of reports.flatMap((report) => parseExits(report ?? '').reverse())) {
      if (time < (since ?? '') || this.reportedPids.has(pid) || !this.listener.isWatched(crash.app)) continue;
      if (this.awaitedExits.delete(crash.app)) this.reportedPids.add(pid);
      else add(crash, pid);
    }
    const shown = crashShownIn(this.screen?.window ?? '');
    if (shown && this.isNew(shown)) {
      add(shown);
      this.awaitedExits.add(shown.app);
    }
    const keepsExits = reports.some((report) => report?.includes('PROCESS EXIT INFO'));
    if (left && isLogSilent && !keepsExits && !this.reportedApps.has(left) && (await this.isGone(left)))
      add({ kind: 'java', app: left, headline: 'its process ended while it was in front', stack: NO_STACK });
    return found;
  }

  private isNew(crash: Crash | undefined): boolean {
    return crash !== undefined && this.listener.isWatched(crash.app) && !this.reportedApps.has(crash.app);
  }

  private async isGone(app: string): Promise<boolean> {
    const names = (await this.ask(['ps', '-A', '-o', 'PID,NAME']))?.split(/\s+/) ?? [];
    // Before Android 8, ps does not know these flags and lists nothing.
    return names.includes('system_server') && !names.includes(app);
  }

  private ask(words: string[]): Promise<string | undefined> {
    return this.shell
      .output(words, { signal: this.signal, timeoutMs: ANSWER_TIMEOUT_MS })
      .catch(() => undefined);
  }
}
