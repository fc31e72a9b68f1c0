import { newError } from '#shared/errors';
import type { Recording, Repair } from '#shared/flows/reports';
import { foldRun } from '#shared/runs/fold';
import { recordFlow, type RecordingOptions } from '../flows/record/recorder';
import { applyRepair } from '../flows/repair';
import { readAnnotations } from '../runs/store/annotations';
import type { Services } from './services';

export async function flowOfRun(
  { runs }: Services,
  id: string,
  options: RecordingOptions,
): Promise<Recording> {
  const screenOf: Parameters<typeof recordFlow>[1] = async ({ tree }) =>
    (await runs.frame(id, { tree })).screen;
  return recordFlow(foldRun(await runs.read(id)), screenOf, options);
}

export async function acceptRepair({ runs }: Services, id: string): Promise<Repair> {
  const { repair } = foldRun(await runs.read(id));
  if (!repair)
    throw newError.USAGE(
      `The run ${id} proposed no repair.`,
      'A repair is proposed only for a tap whose target is gone, and never for an assertion.',
    );
  if ((await readAnnotations(runs.folderOf(id))).importedAt !== undefined)
    throw newError.USAGE(
      `The run ${id} was imported, so its repair is for a file on another computer.`,
      'Run your own copy of the flow, and accept the repair that it proposes.',
    );
  await applyRepair(repair);
  return repair;
}
