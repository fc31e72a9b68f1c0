import { newError } from '#shared/errors';
import type { Recording, Repair, RepairState } from '#shared/flows/reports';
import { foldRun } from '#shared/runs/fold';
import { type RecordedRun, recordFlow, type RecordingOptions } from '../flows/record/record-flow';
import { applyRepair, stateOfRepair } from '../flows/repair/apply';
import { readAnnotations } from '../runs/store/annotations';
import type { Services } from './services';

/** `ids` are runs that followed one another on a device, and `earlier` is the run before them. */
export async function flowOfRun(
  { runs }: Services,
  ids: string | string[],
  { earlier, ...options }: RecordingOptions & { earlier?: string },
): Promise<Recording> {
  const read = async (id: string): Promise<RecordedRun> => ({
    run: foldRun(await runs.read(id)),
    screenOf: async ({ tree }) => (await runs.frame(id, { tree })).screen,
  });
  // The earlier run only adds to the test, and may have been deleted since.
  const before = earlier === undefined ? undefined : await read(earlier).catch(() => undefined);
  return recordFlow(await Promise.all([ids].flat().map(read)), options, before);
}

export async function repairStateOf({ runs }: Services, id: string): Promise<RepairState> {
  const { repair } = foldRun(await runs.read(id));
  return repair ? stateOfRepair(repair) : 'outdated';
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
