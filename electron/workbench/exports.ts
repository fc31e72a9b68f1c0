import type { ExportFormat } from '../../shared/methods/exports';
import { concealImage, concealScreen } from '../actions/conceal';
import { writeOutput } from '../home/output-file';
import { packRun } from '../runs/archive/pack';
import { readShareable, type ShareableRun } from '../runs/reports/shareable-run';
import type { Core } from './core';

const writers = { zip: packRun };

async function shareable(core: Core, id: string): Promise<ShareableRun> {
  const { secrets } = core;
  await secrets.load({ again: true });
  return readShareable(core, id, {
    text: secrets.concealer(),
    screen: (screen) => concealScreen(screen, secrets),
    image: concealImage,
  });
}

/** Gives what had to be left out. */
export async function exportRun(
  core: Core,
  id: string,
  { format, file, replace = false }: { format: ExportFormat; file: string; replace?: boolean },
  signal: AbortSignal,
): Promise<string[]> {
  const run = await shareable(core, id);
  await writeOutput(file, { replace }, (draft) => writers[format](run, draft, signal));
  return [...run.warnings];
}
