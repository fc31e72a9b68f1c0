import path from 'node:path';
import { newError } from '#shared/errors';
import { runIdSchema } from '#shared/runs/events';
import { SUITE_FORMAT, suiteHeaderSchema, type SuiteLog, trySchema } from '#shared/suites/suite';
import { quoted } from '#shared/text';
import { readText, unlessMissing } from '../../system/files';

/** The header on the first line, then one line for each try. */
export const textOfSuiteLog = ({ header, tries }: SuiteLog): string =>
  [header, ...tries].map((line) => `${JSON.stringify(line)}\n`).join('');

function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** A damaged line is left out, so its test counts as not run. */
export function parseSuiteLog(text: string, name: string): SuiteLog {
  const [first, ...rest] = text.split('\n').map(jsonOf);
  const { format = 0 } = (first ?? {}) as { format?: number };
  if (format > SUITE_FORMAT)
    throw newError.INVALID_SUITE(
      `The suite run ${name} was written by a newer Tapwarden.`,
      'Update Tapwarden.',
    );
  const header = suiteHeaderSchema.safeParse(first).data;
  if (!header) throw newError.INVALID_SUITE(`The suite run ${name} is damaged.`, 'Its runs still open.');
  return {
    header,
    tries: rest.flatMap((line) => (line === undefined ? [] : (trySchema.safeParse(line).data ?? []))),
  };
}

export const suiteFile = (root: string, id: string): string => path.join(root, `${id}.jsonl`);

export async function readSuiteLog(root: string, id: string): Promise<SuiteLog> {
  const text = runIdSchema.safeParse(id).success
    ? await unlessMissing(readText(suiteFile(root, id)))
    : undefined;
  if (text !== undefined) return parseSuiteLog(text, id);
  throw newError.SUITE_NOT_FOUND(
    `There is no suite run ${quoted(id)}.`,
    'List them with "tapwarden suites list".',
  );
}
