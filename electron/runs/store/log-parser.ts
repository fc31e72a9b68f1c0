import { z } from 'zod';
import { newError } from '#shared/errors';
import { RUN_FORMAT, type RunEvent, runEventSchema } from '#shared/runs/events';
import type { LoggedEvents } from '#shared/runs/fold';

export interface ParsedLog {
  events: RunEvent[];
  /** Complete lines that could not be read and were skipped. */
  damagedLines: number;
}

const newerSchema = z.object({ format: z.number().gt(RUN_FORMAT) });

export const LOG = 'events.jsonl';

export function refuseNewerFormat(text: string, id: string): void {
  const newer = newerSchema.safeParse(jsonOrNothing(text.trimStart().split('\n', 1).join()));
  if (newer.success) {
    const message = `Run ${id} has format ${newer.data.format}, and this Tapwarden reads format ${RUN_FORMAT}.`;
    throw newError.RUN_TOO_NEW(message, 'Update Tapwarden. The run is left as it is.');
  }
}

export function parseLog(text: string, id: string): ParsedLog {
  refuseNewerFormat(text, id);
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  // A last line with no line end is still being written, or its writer was killed.
  if (!text.endsWith('\n') && jsonOrNothing(lines.at(-1) ?? '') === undefined) lines.pop();

  const events: RunEvent[] = [];
  for (const line of lines) {
    const event = runEventSchema.safeParse(jsonOrNothing(line)).data;
    if (event) events.push(event);
  }
  if (events[0]?.type !== 'run_started') {
    const message = `Run ${id} is damaged: its log does not begin with the start of a run.`;
    throw newError.RUN_DAMAGED(message, 'Restore its events.jsonl from a copy, or delete the run.');
  }
  return { events, damagedLines: lines.length - events.length };
}

export const withStatus = (log: ParsedLog, alive: boolean): LoggedEvents & ParsedLog => ({
  ...log,
  abandoned: !alive && log.events.at(-1)?.type !== 'run_ended',
});

function jsonOrNothing(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
