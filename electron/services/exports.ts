import { writeFile } from 'node:fs/promises';
import type { ExportFormat } from '../../shared/methods/exports';
import { concealImage, concealScreen } from '../masking/screens';
import { packRun } from '../runs/archive/pack';
import { htmlOf } from '../runs/reports/html';
import { markdownOf } from '../runs/reports/markdown';
import { reportOf } from '../runs/reports/report';
import { readShareable, type ShareableRun } from '../runs/reports/shareable-run';
import { requireReplaceable, writeOutput } from '../system/output-file';
import type { Services } from './services';

async function shareable(core: Services, id: string): Promise<ShareableRun> {
  const { secrets } = core;
  await secrets.load({ again: true });
  return readShareable(core, id, {
    text: secrets.mask,
    screen: (screen) => concealScreen(screen, secrets),
    image: concealImage,
  });
}

export async function markdownOfRun(
  core: Services,
  id: string,
): Promise<{ text: string; warnings: string[] }> {
  const run = await shareable(core, id);
  return { text: markdownOf(await reportOf(core.runs, run)), warnings: [...run.warnings] };
}

/** Gives what had to be left out. */
export async function exportRun(
  core: Services,
  id: string,
  { format, file, replace = false }: { format: ExportFormat; file: string; replace?: boolean },
  signal: AbortSignal,
): Promise<string[]> {
  const run = await shareable(core, id);
  if (replace) await requireReplaceable(file, format);
  await writeOutput(file, { replace }, async (draft) => {
    if (format === 'zip') return packRun(run, draft, signal);
    const report = await reportOf(core.runs, run);
    await writeFile(
      draft,
      format === 'html' ? await htmlOf(core.runs, report, run, signal) : markdownOf(report),
    );
  });
  return [...run.warnings];
}
