import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { newError } from '#shared/errors';
import { type LogLine, logLineSchema } from '#shared/runs/evidence';

/** Reads one of the files that a run's log names. */
export async function readAttachment<Content>(
  folder: string,
  name: string,
  read: (bytes: Buffer) => Content,
): Promise<Content> {
  const file = path.join(folder, name);
  try {
    return read(await readFile(file));
  } catch {
    throw newError.RUN_DAMAGED(
      `A file of this run is missing or damaged (${file}).`,
      'The rest still opens.',
    );
  }
}

export const readJsonAttachment = <Content>(
  folder: string,
  name: string,
  schema: z.ZodType<Content>,
): Promise<Content> => readAttachment(folder, name, (bytes) => schema.parse(JSON.parse(bytes.toString())));

export async function readLogLines(folder: string, files: string[]): Promise<LogLine[]> {
  const lines: LogLine[] = [];
  for (const file of files) lines.push(...(await readJsonAttachment(folder, file, z.array(logLineSchema))));
  return lines;
}
