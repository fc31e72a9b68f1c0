import { addAbortSignal } from 'node:stream';
import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import { commandLine } from '../adb/quote';
import type { Shell } from '../adb/shell';
import { parseLine, type ThreadLine } from './lines';

const LOGCAT = ['logcat', '-v', 'threadtime'];
/** More lines than one millisecond can contain, which is the most that a resumed read repeats. */
const REMEMBERED_LINES = 2000;
const LATEST_ENTRIES = 200;
/** As a count of entries, for a log that was empty. */
const EVERYTHING = 1_000_000;
/** Android's own entries end at 4 KB. */
const MAX_LINE_LENGTH = 16_384;
const ANSWER_TIMEOUT_MS = 5000;

/** Reads Android's log onward from a place in it, so that each line is given once however often it is interrupted. */
export class Logcat {
  private since: string | number = EVERYTHING;
  private recent: string[] = [];

  constructor(private readonly shell: Shell) {}

  /** Passes over all that has been logged so far. The phone's own lines mark the place, so no clocks are compared. */
  async skipToEnd(signal: AbortSignal): Promise<void> {
    this.newIn(await this.dump(LATEST_ENTRIES, signal), new Map());
  }

  /** The lines up to now. */
  async rest(signal: AbortSignal): Promise<ThreadLine[]> {
    return this.newIn(await this.dump(this.since, signal), this.repeats());
  }

  /** Lines as they are logged, until the stream ends or the signal aborts. */
  async *follow(signal: AbortSignal): AsyncGenerator<ThreadLine[]> {
    const stream = await this.shell.openService(`exec:${commandLine([...LOGCAT, '-T', this.since])}`, signal);
    const repeats = this.repeats();
    let unfinished = '';
    for await (const text of addAbortSignal(signal, stream).setEncoding('utf8') as AsyncIterable<string>) {
      const lines = (unfinished + text).split('\n');
      unfinished = (lines.pop() ?? '').slice(0, MAX_LINE_LENGTH);
      yield this.newIn(lines, repeats);
    }
  }

  private async dump(from: string | number, signal: AbortSignal): Promise<string[]> {
    const { stdout, output, exitCode } = await this.shell.run([...LOGCAT, '-t', from], {
      signal,
      timeoutMs: ANSWER_TIMEOUT_MS,
    });
    if (exitCode) throw newError.COMMAND_FAILED(`logcat answered ${quoted(output)}.`);
    return stdout.toString().split('\n').slice(0, -1);
  }

  /** How often each line may come again. Equal lines are counted, because a recursion prints many. */
  private repeats(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const line of this.recent) counts.set(line, (counts.get(line) ?? 0) + 1);
    return counts;
  }

  private newIn(lines: string[], repeats: Map<string, number>): ThreadLine[] {
    const fresh = lines.flatMap((whole) => {
      const printed = whole.slice(0, MAX_LINE_LENGTH).replace(/\r{1,2}$/, '');
      const left = repeats.get(printed);
      if (left) repeats.set(printed, left - 1);
      const line = left ? undefined : parseLine(printed);
      if (line) this.recent.push(printed);
      return line ?? [];
    });
    this.since = fresh.at(-1)?.time ?? this.since;
    this.recent = this.recent.slice(-REMEMBERED_LINES);
    return fresh;
  }
}
