import { writeFile } from 'node:fs/promises';
import type { ExportFormat } from '#shared/methods/exports';
import { packRun } from '../runs/archive/pack';
import { htmlOf } from '../runs/reports/html';
import { markdownOf } from '../runs/reports/markdown';
import { reportOf } from '../runs/reports/report';
import { readShareable } from '../runs/reports/shareable-run';
import { requireReplaceable, writeOutput } from '../system/output-file';
import type { Services } from './services';

export async function markdownOfRun(
  services: Services,
  id: string,
): Promise<{ text: string; warnings: string[] }> {
  const run = await readShareable(services, id);
  return { text: markdownOf(await reportOf(services.runs, run)), warnings: [...run.warnings] };
}

/** Returns what had to be left out. */
export async function exportRun(
  services: Services,
  id: string,
  { format, file, replace = false }: { format: ExportFormat; file: string; replace?: boolean },
  signal: AbortSignal,
): Promise<string[]> {
  const run = await readShareable(services, id);
  if (replace) await requireReplaceable(file, format);
  await writeOutput(file, { replace }, async (draft) => {
    if (format === 'zip') return packRun(run, draft, signal);
    const report = await reportOf(services.runs, run);
    await writeFile(
      draft,
      format === 'html' ? await htmlOf(services.runs, report, run, signal) : markdownOf(report),
    );
  });
  return [...run.warnings];
}
