import type { LogLine } from '#shared/runs/evidence';
import { shorten } from '#shared/text';
import type { RunLog } from './run-log';

const LOG_BOUNDS = {
  lineCharacters: 2000,
  /** One limit for the app under test and one for all else, so that system lines cannot push out the app's lines. */
  stepLines: 1000,
  runCharacters: 20_000_000,
};
/** About what the rest of a line takes as JSON. */
const LINE_OVERHEAD = 80;

export class DeviceLogBuffer {
  private lines: LogLine[] = [];
  private dropped = 0;
  private inStep = { app: 0, others: 0 };
  private characters = 0;

  constructor(
    private readonly runLog: RunLog,
    private readonly mask: (text: string) => string,
    private readonly bounds = LOG_BOUNDS,
  ) {}

  add(line: LogLine): void {
    if (this.runLog.recording === 'none') return;
    const { lineCharacters, stepLines, runCharacters } = this.bounds;
    if (++this.inStep[line.ofApp ? 'app' : 'others'] > stepLines || this.characters >= runCharacters) {
      this.dropped++;
      return;
    }
    // Masked first, because a secret that has been truncated would not be recognised.
    const [tag = '', text = ''] = [line.tag, line.text].map((part) =>
      shorten(this.mask(part), lineCharacters),
    );
    this.characters += tag.length + text.length + LINE_OVERHEAD;
    this.lines.push({ ...line, tag, text });
  }

  /** Writes what belongs to the step before. */
  nextStep(): Promise<void> {
    this.inStep = { app: 0, others: 0 };
    return this.write();
  }

  async write(): Promise<void> {
    const { lines, dropped, runLog } = this;
    if (lines.length + dropped === 0) return;
    [this.lines, this.dropped] = [[], 0];
    await runLog.record({ type: 'logged', file: await runLog.attach(lines), lines: lines.length, dropped });
  }
}
