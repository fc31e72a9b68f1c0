import type { Crash } from '../../../../shared/runs/evidence';
import { appOf, type ThreadLine } from './lines';

/** A stack overflow prints about 100 KB. */
export const LONGEST_REPORT = 256 * 1024;
const MOST_OPEN_REPORTS = 32;
const CUT = '[The rest of this report is not kept.]';
/** Asks for a tombstone of a process that lives on. */
const DUMP_SIGNAL = 'signal 35 ';

interface Report {
  /** `signal` is the dying process's own line, which another process follows with the tombstone. */
  source: 'java' | 'signal' | 'tombstone' | 'anr';
  first: ThreadLine;
  /** The app that ran under the writer's pid, if that is known. */
  writer?: string;
  lines: string[];
  size: number;
}

export interface FoundCrash extends Crash {
  pid: number;
}

function sourceOf({ level, tag, text }: ThreadLine): Report['source'] | undefined {
  const kind = `${level} ${tag}`;
  if (kind === 'E AndroidRuntime' && text.startsWith('FATAL EXCEPTION: ')) return 'java';
  if (kind === 'F libc' && /^Fatal signal \d+ \(/.test(text)) return 'signal';
  if (kind === 'F DEBUG' && text.startsWith('*** *** *** ')) return 'tombstone';
  return kind === 'E ActivityManager' && text.startsWith('ANR in ') ? 'anr' : undefined;
}

/** What a report says, as far as it has come. Nothing, if it is not as Android writes it. */
function read({ source, first, writer, lines }: Report): FoundCrash | undefined {
  const stack = lines.join('\n');
  const find = (pattern: RegExp): string[] => pattern.exec(stack) ?? [];
  switch (source) {
    case 'java': {
      // A shell tool has no name, and a report that is only quoted names another pid.
      const [, name, pid, headline = 'an uncaught exception'] = find(
        /^.*\nProcess: (\S+), PID: (\d+)(?:\n(.+))?/,
      );
      const isOwn = name !== undefined && Number(pid) === first.pid;
      return isOwn ? { kind: 'java', app: appOf(name), pid: first.pid, headline, stack } : undefined;
    }
    case 'signal': {
      // The name in this line is cut to 15 characters.
      const headline = first.text.replace(/^Fatal | in tid .*/g, '');
      return writer ? { kind: 'native', app: writer, pid: first.pid, headline, stack } : undefined;
    }
    case 'tombstone': {
      const [, pid, name] = find(/^pid: (\d+), .*>>> (\S+) <<<$/m);
      const [signal] = find(/^signal \d+ \(.*/m);
      if (name === undefined || signal === undefined || signal.startsWith(DUMP_SIGNAL)) return undefined;
      const [, why] = find(/^Abort message: (.*)/m);
      const headline = why ? `${signal.replace(/,.*/, '')}, ${why}` : signal;
      return { kind: 'native', app: appOf(name), pid: Number(pid), headline, stack };
    }
    case 'anr': {
      const [, name, pid] = find(/^ANR in (\S+).*\nPID: (\d+)/);
      const [, headline = 'no reason was given'] = find(/^Reason: (.+)/m);
      // The system reports it, and never the app itself.
      if (name === undefined || Number(pid) === first.pid) return undefined;
      return { kind: 'anr', app: appOf(name), pid: Number(pid), headline, stack };
    }
  }
}

/** Gathers Android's crash reports from a log in which other lines come between theirs. */
export class CrashReports {
  private reports: Report[] = [];
  /** By thread. */
  private readonly growing = new Map<number, Report>();

  constructor(private readonly isWatched: (app: string) => boolean) {}

  /** `writer` is the app that the line came from. */
  add(line: ThreadLine, writer?: string): void {
    const source = sourceOf(line);
    if (source) this.open({ source, first: line, writer, lines: [], size: 0 });
    const report = this.growing.get(line.tid);
    if (!report || report.size > LONGEST_REPORT) return;
    if (line.tag === report.first.tag && line.level === report.first.level) {
      report.size += line.text.length + 1;
      report.lines.push(report.size > LONGEST_REPORT ? CUT : line.text);
      // The writer of a tombstone logs its own troubles in between.
    } else if (report.source !== 'tombstone') this.growing.delete(line.tid);
  }

  /** In the order in which they began. A tombstone stands in for its signal. */
  get crashes(): FoundCrash[] {
    const found = this.reports.flatMap((report) => this.wanted(report) ?? []);
    return found.filter(
      ({ kind, pid }, position) =>
        kind !== 'native' ||
        !found.slice(position + 1).some((later) => later.kind === kind && later.pid === pid),
    );
  }

  /** Reports that cannot be told yet stay, since their next line may name the app. */
  take(): FoundCrash[] {
    const { crashes } = this;
    this.keepOnly(this.reports.filter((report) => !read(report)));
    return crashes;
  }

  private open(report: Report): void {
    // Another process that crashes in a loop must neither fill the memory nor push out the report that matters.
    if (this.reports.length >= MOST_OPEN_REPORTS)
      this.keepOnly(this.reports.filter((each) => this.wanted(each)));
    if (this.reports.length >= MOST_OPEN_REPORTS) return void this.growing.delete(report.first.tid);
    this.reports.push(report);
    this.growing.set(report.first.tid, report);
  }

  private keepOnly(reports: Report[]): void {
    this.reports = reports;
    for (const [tid, report] of this.growing) if (!reports.includes(report)) this.growing.delete(tid);
  }

  private wanted(report: Report): FoundCrash | undefined {
    const crash = read(report);
    return crash && this.isWatched(crash.app) ? crash : undefined;
  }
}

/** A native crash is logged a while before its stack. */
export const lacksStack = ({ kind, stack }: Crash): boolean =>
  kind === 'native' && !/^ +#\d+ pc /m.test(stack);
