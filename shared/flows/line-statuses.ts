import crc32 from 'crc-32';
import type { EventOf, RunEvent } from '../runs/events';

export type LineStatus = EventOf<'command_ended'>['status'] | 'running';

/** Changes when a file's text does. */
export const revisionOf = (text: string): number => crc32.str(text);

/** What a run says about each line of a file. It says nothing about a text that has changed since. */
export function lineStatuses(events: RunEvent[], file: string, text: string): Map<number, LineStatus> {
  const revision = revisionOf(text);
  const statuses = new Map<number, LineStatus>();
  const open: (number | undefined)[] = [];
  const linesOfStep = new Map<number | undefined, (number | undefined)[]>();
  const mark = (line: number | undefined, status: LineStatus): unknown => line && statuses.set(line, status);
  for (const event of events) {
    if (event.type === 'command_started') {
      open.push(event.file === file && event.revision === revision ? event.line : undefined);
      mark(open.at(-1), 'running');
    } else if (event.type === 'command_ended') mark(open.pop(), event.status);
    else if (event.type === 'proposed') linesOfStep.set(event.step, [...open]);
    else if (event.type === 'run_ended') for (const line of open) statuses.delete(line ?? 0);
  }
  // The command that crashed the app has itself succeeded.
  const crash = events.find((event) => event.type === 'crashed');
  for (const line of (crash && linesOfStep.get(crash.step)) ?? []) mark(line, 'failed');
  return statuses;
}
