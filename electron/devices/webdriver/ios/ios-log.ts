import { poll } from '#shared/poll';
import type { Crash, LogLine } from '#shared/runs/evidence';
import type { Screen } from '#shared/screen/model';
import { shorten } from '#shared/text';
import type { LogListener } from '../../device';
import { NOT_RUNNING } from '../appium-apps';
import { unlessRefused } from '../client';
import { PolledLog } from '../polled-log';
import type { Session } from '../remote-session';
import { crashOfReport } from './crash-report';

/** iOS writes a report some seconds after the crash. */
const REPORT_TIMEOUT_MS = 10_000;
const MAX_LINE_LENGTH = 4000;
/** A simulator's `log stream`, and a phone's syslog. */
const SIMULATOR_LINE =
  /^\d{4}-(?<time>\S+ [\d:.]{12})\S* +(?<level>\w+) +(?<tag>[^[]+)\[(?<pid>\d+)\S*] (?<text>[^]*)/;
const PHONE_LINE =
  /^(?<time>\w{3} +\d+ [\d:.]+) \S+ (?<tag>[^[]+)\[(?<pid>\d+)] <(?<level>\w+)>: (?<text>[^]*)/;
/** These log what is typed. */
const DRIVER = /WebDriverAgent|testmanagerd|XCTest|XCTAutomation/;

const LEVELS: [RegExp, LogLine['level']][] = [
  [/^F/, 'F'],
  [/^E/, 'E'],
  [/^W/, 'W'],
  [/^(Db|Debug)/, 'D'],
];

function lineOf(message: string): LogLine | undefined {
  const {
    time,
    level = '',
    tag = '',
    pid,
    text = '',
  } = (SIMULATOR_LINE.exec(message) ?? PHONE_LINE.exec(message))?.groups ?? {};
  if (time === undefined || DRIVER.test(`${tag} ${text.slice(0, 80)}`)) return undefined;
  const found = LEVELS.find(([pattern]) => pattern.test(level))?.[1] ?? 'I';
  return { time, pid: Number(pid), level: found, tag, text: shorten(text, MAX_LINE_LENGTH) };
}

/** What one run's watch leaves for the next on the same device. */
export interface IosProcesses {
  /** The app of each process that has been in front. */
  apps: Map<number, string>;
  /** Apps whose crash was counted before its report came. */
  awaited: Set<string>;
}

/** Finds crashes by their reports. Many clouds give no logs, so an app that has left the front is also asked about. */
export class IosLog extends PolledLog {
  private front?: string;
  private mayEndApps = false;
  private readonly vanished = new Set<string>();

  constructor(
    session: Session,
    listener: LogListener,
    signal: AbortSignal,
    private readonly processes: IosProcesses,
  ) {
    super(session, listener, signal, ['syslog', 'crashlog']);
  }

  get isReadingCrash(): boolean {
    return this.vanished.size > 0;
  }

  saw({ app }: Screen): void {
    const { front } = this;
    if (front !== undefined && front !== app && !this.mayEndApps && this.listener.isWatched(front)) {
      this.vanished.add(front);
      void this.catchUp();
    }
    this.front = app;
  }

  actionStarts(mayEndApps: boolean): void {
    this.mayEndApps = mayEndApps;
  }

  protected async readNew(): Promise<void> {
    for (const app of this.vanished) await this.askAbout(app).finally(() => this.vanished.delete(app));
    for (const line of ((await this.entries('syslog').catch(unlessRefused)) ?? []).flatMap(
      (each) => lineOf(each) ?? [],
    ))
      this.listener.onLine(line, this.processes.apps.get(line.pid));
    await this.readReports();
  }

  private async readReports(): Promise<Crash[]> {
    const crashes = (await this.entries('crashlog'))
      .flatMap((report) => crashOfReport(report) ?? [])
      .filter(({ app }) => !this.processes.awaited.delete(app) && this.listener.isWatched(app));
    for (const crash of crashes) {
      this.vanished.delete(crash.app);
      this.listener.onCrash(crash);
    }
    return crashes;
  }

  /** An iOS app does not end by itself while it is in front. */
  private async askAbout(app: string): Promise<void> {
    const { session, signal } = this;
    const query = { script: 'mobile: queryAppState', args: [{ bundleId: app }] };
    if ((await session.ifOpen('POST', 'execute/sync', query, signal)) !== NOT_RUNNING) return;
    this.processes.awaited.delete(app);
    const { value: crashes } = await poll(() => this.readReports().catch(unlessRefused), {
      until: (found) => found?.some((crash) => crash.app === app) ?? true,
      timeoutMs: REPORT_TIMEOUT_MS,
      intervalMs: 500,
      signal,
    });
    if (crashes?.some((crash) => crash.app === app)) return;
    if (crashes) this.processes.awaited.add(app);
    this.listener.onCrash({
      kind: 'native',
      app,
      headline: 'It ended, and the device gave no crash report',
      stack: '',
    });
  }
}
