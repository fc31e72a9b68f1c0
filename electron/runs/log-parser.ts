import { z } from 'zod';
import { TapwardenError } from '../../shared/errors';
import { RUN_FORMAT, type RunEvent, runEventSchema } from '../../shared/runs/events';

export interface ParsedLog {
  events: RunEvent[];
  /** Whole lines that could not be read and were passed over. */
  damagedLines: number;
}

const newerSchema = z.object({ format: z.number().gt(RUN_FORMAT) });

export function parseLog(text: string, id: string): ParsedLog {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const values = lines.map(jsonOrNothing);
  const newer = newerSchema.safeParse(values[0]);
  if (newer.success) {
    const message = `Run ${id} has format ${newer.data.format}, and this Tapwarden reads format ${RUN_FORMAT}.`;
    throw new TapwardenError('RUN_TOO_NEW', message, 'Update Tapwarden. The run is left as it is.');
  }
  // A last line with no line end is still being written, or its writer was killed.
  if (values.at(-1) === undefined && !text.endsWith('\n')) values.pop();

  const events = values.flatMap((value) => runEventSchema.safeParse(value).data ?? []);
  if (events[0]?.type !== 'run_started') {
    const message = `Run ${id} is damaged: its log does not begin with the start of a run.`;
    throw new TapwardenError(
      'RUN_DAMAGED',
      message,
      'Restore its events.jsonl from a copy, or delete its folder.',
    );
  }
  return { events, damagedLines: values.length - events.length };
}

function jsonOrNothing(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
