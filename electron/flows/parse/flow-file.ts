import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { MAX_FLOW_BYTES } from '#shared/flows/reports';
import { writeFileAtomic } from '../../system/atomic-write';
import { windowsMisreads } from '../../system/file-names';
import { readInput } from '../../system/input-file';
import { isFile } from './paths';

const BOM = '\ufeff';

/** With no byte order mark, and with LF line ends. */
export const readFlowText = async (file: string): Promise<string> => plain(await readAsWritten(file));

const plain = (text: string): string => text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');

async function readAsWritten(file: string): Promise<string> {
  const bytes = await readInput(file, MAX_FLOW_BYTES);
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw newError.INVALID_FLOW(`${file} is not UTF-8.`, 'Save it as UTF-8.');
  }
}

/**
 * Writes only if the file still contains `over`, or without that if there is none. It keeps its byte order mark and its
 * line ends.
 */
export async function writeFlowText(file: string, text: string, over?: string): Promise<void> {
  if (!/\.(ya?ml|json)$/i.test(file))
    throw newError.USAGE(`${file} is not a valid name for a flow.`, 'End it with .yaml.');
  const exists = await isFile(file);
  if (exists && over === undefined)
    throw newError.FILE_CHANGED(`${file} already exists.`, 'Choose another name.');
  if (!exists && over !== undefined)
    throw newError.FILE_CHANGED(
      `${file} has been moved or deleted by another program.`,
      'Nothing was saved.',
    );
  const old = exists ? await readAsWritten(file) : '';
  if (exists && plain(old) !== over)
    throw newError.FILE_CHANGED(`${file} has been changed by another program.`, 'Nothing was saved.');
  await mkdir(path.dirname(file), { recursive: true });
  await writeFileAtomic(
    file,
    (old.startsWith(BOM) ? BOM : '') + (old.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text),
  );
}

/** The file for a flow of this name. */
export function fileNamed(folder: string, name: string, extension = '.yaml'): string {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}_]+/gu)
      ?.join('-')
      .slice(0, 60) ?? 'test';
  // Flows are shared, so the name must be valid on every system.
  const isTaken = stem === 'config' || windowsMisreads(stem);
  return path.resolve(folder, `${stem}${isTaken ? '-test' : ''}${extension}`);
}
