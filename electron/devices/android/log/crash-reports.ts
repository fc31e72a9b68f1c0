import type { Crash } from '#shared/runs/evidence';
import { appOf, type ThreadLine } from './lines';

/** A stack overflow prints about 100 KB. */
export const MAX_REPORT_LENGTH = 256 * 1024;
/** A report that has named no app by then never will. */
const MAX_HEAD_LENGTH = 40;
const MAX_WRITERS = 200;
const CUT = '[The rest of this report is not saved.]';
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
      const [, pid, name] = find(/^pid: (\d{1,10}), .*>>> (\S+) <<<$/m);
      const [signal] = find(/^signal \d+ \(.*/m);
      if (name === undefined || signal === undefined || signal.startsWith(DUMP_SIGNAL)) return undefined;
      const [, why] = find(/^Abort message: (.*)/m);
      const headline = why ? `${signal.replace(/,.*/, '')}, ${why}` : signal;
      return { kind: 'native', app: appOf(name), pid: Number(pid), headline, stack };
    }
    case 'anr': {
      const [, name, pid] = find(/^ANR in (\S+).*\nPID: (\d{1,10})/);
      const [, headline = 'no reason was given'] = find(/^Reason: (.+)/m);
      // The system reports it, and never the app itself.
      if (name === undefined || Number(pid) === first.pid) return undefined;
      return { kind: 'anr', app: appOf(name), pid: Number(pid), headline, stack };
    }
  }
}

/** Gathers Android's crash reports from a log in which other lines come between theirs. */
export class CrashReports {
  /** Those of the apps that were watched when they crashed. */
  private readonly wanted = new Set<Report>();
  /** By thread. */
  private readonly growing = new Map<number, Report>();

  constructor(private readonly isWatched: (app: string) => boolean) {}

  /** `writer` is the app that the line came from. */
  add(line: ThreadLine, writer?: string): void {
    const source = sourceOf(line);
    if (source) this.open({ source, first: line, writer, lines: [], size: 0 });
    const report = this.growing.get(line.tid);
    if (report && !this.grow(report, line)) this.growing.delete(line.tid);
  }

  /** In the order of the log. A tombstone replaces its signal. */
  get crashes(): FoundCrash[] {
    const found = [...this.wanted].flatMap((report) => read(report) ?? []);
    return found.filter(
      ({ kind, pid }, position) =>
        kind !== 'native' ||
        !found.slice(position + 1).some((later) => later.kind === kind && later.pid === pid),
    );
  }

  take(): FoundCrash[] {
    const { crashes } = this;
    for (const [tid, report] of this.growing) if (this.wanted.has(report)) this.growing.delete(tid);
    this.wanted.clear();
    return crashes;
  }

  private open(report: Report): void {
    // A process that dies while it writes its first lines never completes them.
    if (this.growing.size >= MAX_WRITERS)
      for (const [tid, each] of this.growing) if (!this.wanted.has(each)) this.growing.delete(tid);
    this.growing.set(report.first.tid, report);
  }

  /** False once the report is over, or of no interest. */
  private grow(report: Report, { tag, level, text }: ThreadLine): boolean {
    // The writer of a tombstone logs its own errors in between.
    if (tag !== report.first.tag || level !== report.first.level) return report.source === 'tombstone';
    report.size += text.length + 1;
    report.lines.push(report.size > MAX_REPORT_LENGTH ? CUT : text);
    if (this.wanted.has(report)) return report.size <= MAX_REPORT_LENGTH;
    const crash = read(report);
    if (!crash) return report.lines.length < MAX_HEAD_LENGTH;
    if (this.isWatched(crash.app)) this.wanted.add(report);
    return this.wanted.has(report);
  }
}

/** A native crash is logged a while before its stack. */
export const lacksStack = ({ kind, stack }: Crash): boolean =>
  kind === 'native' && !/^ +#\d+ pc /m.test(stack);
