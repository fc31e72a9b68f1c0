import { isDeepStrictEqual } from 'node:util';
import { newError } from '#shared/errors';
import type { Repair, RepairState } from '#shared/flows/reports';
import { readFlowText, writeFlowText } from '../parse/flow-file';

export async function applyRepair({ file, line, before, after }: Repair): Promise<void> {
  const text = await readFlowText(file);
  const lines = text.split('\n');
  if (!isDeepStrictEqual(lines.splice(line - 1, before.length, ...after), before))
    throw newError.FILE_CHANGED(
      `${file} has changed at line ${line} since this repair was proposed.`,
      'Run the flow again.',
    );
  await writeFlowText(file, lines.join('\n'), text);
}

export async function stateOfRepair({ file, line, before, after }: Repair): Promise<RepairState> {
  const text = await readFlowText(file).catch(() => '');
  if (isDeepStrictEqual(text.split('\n').slice(line - 1, line - 1 + before.length), before))
    return 'proposed';
  return text.includes(after.join('\n')) ? 'accepted' : 'outdated';
}
