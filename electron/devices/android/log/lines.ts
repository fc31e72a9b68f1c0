import type { LogLine } from '#shared/runs/evidence';

export interface ThreadLine extends LogLine {
  tid: number;
}

const THREADTIME =
  /^(\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}) +(\d{1,10}) +(\d{1,10}) ([VDIWEF]) (.*?):(?: ([^]*))?$/;

/** A line of `logcat -v threadtime`. Headings and complaints give nothing. */
export function parseLine(printed: string): ThreadLine | undefined {
  const [, time, pid, tid, level, tag = '', text = ''] = THREADTIME.exec(printed) ?? [];
  if (time === undefined) return undefined;
  return {
    time,
    pid: Number(pid),
    tid: Number(tid),
    level: level as LogLine['level'],
    tag: tag.trim(),
    text,
  };
}

/** An app's further processes are named `package:name`. */
export const appOf = (process: string): string => process.replace(/:.*/, '');

/** The Portal's keyboard logs what it types, and adbd each command, in spellings that no search would find. */
const ECHO = /^(Text input successful: |adbd service requested )/;
/** Each build of adbd has its own wording. */
const ADBD = /^adbd?$/;

/** Removes our own input from the log. It may contain a password, and span several lines. */
export class EchoFilter {
  private echo?: ThreadLine;

  apply(line: ThreadLine): ThreadLine {
    const { echo } = this;
    const lead = ADBD.test(line.tag) ? '' : ECHO.exec(line.text)?.[0];
    const continueOnFailure = echo?.time === line.time && echo.tid === line.tid && echo.tag === line.tag;
    this.echo = lead !== undefined || continueOnFailure ? line : undefined;
    return this.echo ? { ...line, text: `${lead ?? ''}[not kept]` } : line;
  }
}
