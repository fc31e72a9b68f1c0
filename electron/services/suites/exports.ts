import { writeFile } from 'node:fs/promises';
import { linkFor } from '#shared/bugs';
import { deviceLabel } from '#shared/devices';
import type { SuiteFormat } from '#shared/methods/suites';
import { statusNames, statusOf, type Suite } from '#shared/suites/suite';
import { junitXml } from '../../flows/junit';
import { tableWorker } from '../../flows/tables/table-worker';
import type { Cell } from '../../flows/tables/table-writer';
import { Gallery } from '../../runs/reports/gallery';
import { legible } from '../../runs/reports/report';
import { suiteHtml } from '../../runs/reports/suite-html';
import { requireReplaceable, writeOutput } from '../../system/output-file';
import type { Services } from '../services';
import { packSuite } from './shards';
import { shareable } from './shareable';

const MAX_SCREENSHOTS = 500;

export async function reportOfSuite(
  services: Services,
  suite: Suite,
  signal: AbortSignal,
): Promise<{ html: string; warnings: string[] }> {
  const { runs, secrets, bugs } = services;
  const shown = await shareable(services, suite, suite.results);
  const warnings = new Set<string>();
  const pictured = suite.results
    .filter(({ frame }) => frame?.image)
    .sort((a, b) => Number(a.outcome === 'passed') - Number(b.outcome === 'passed'));
  const images = new Set([...new Set(pictured.map(({ frame }) => frame?.image))].slice(0, MAX_SCREENSHOTS));
  const kept = pictured.filter(({ frame }) => images.has(frame?.image));
  if (kept.length < pictured.length)
    warnings.add(
      `The report has the first ${MAX_SCREENSHOTS} different screenshots, beginning with those of failures.`,
    );
  const gallery = new Gallery({ secrets, warnings });
  await gallery.load(
    kept.map(({ id = '', frame }) => [runs.folderOf(id), frame]),
    signal,
  );
  return {
    html: suiteHtml(shown, gallery, (await bugs.read()).links, [...warnings]),
    warnings: [...warnings],
  };
}

async function rowsOf({ bugs }: Services, { id, build, results, skipped }: Suite): Promise<Cell[][]> {
  const { links } = await bugs.read();
  const rows = [
    [
      'Case ID',
      'Test',
      'Status',
      'Reason',
      'Device',
      'Row',
      'Row label',
      'Condition',
      'Attempt',
      'Seconds',
      'Build',
      'Bug',
      'File',
      'Run',
      'Suite run',
    ],
    ...results.map((result) => {
      const { caseId, name, reason, device, row, rowLabel, condition, attempt, seconds, file } = result;
      const bug = result.outcome === 'failed' ? linkFor(links, result)?.url : undefined;
      return [
        caseId,
        name,
        statusNames[statusOf(result)],
        reason,
        device && deviceLabel({ name: device, simulated: result.simulated === true }),
        row,
        rowLabel,
        condition,
        attempt,
        seconds,
        build.name,
        bug,
        file,
        result.id,
        id,
      ];
    }),
    ...skipped.map(({ name, reason, file }) => [
      '',
      name,
      'Skipped',
      reason,
      '',
      '',
      '',
      '',
      '',
      '',
      build.name,
      '',
      file,
      '',
      id,
    ]),
  ];
  return rows.map((row) => row.map((cell = '') => (typeof cell === 'string' ? legible(cell) : cell)));
}

/** Returns what had to be left out. */
export async function exportSuite(
  services: Services,
  id: string,
  { format, file, replace = false }: { format: SuiteFormat; file: string; replace?: boolean },
  signal: AbortSignal,
): Promise<string[]> {
  const suite = await services.suites.read(id);
  if (replace) await requireReplaceable(file, format === 'junit' ? 'JUnit report' : format);
  return writeOutput(file, { replace }, async (draft) => {
    if (format === 'zip') return packSuite(services, id, draft, signal);
    if (format === 'html') {
      const { html, warnings } = await reportOfSuite(services, suite, signal);
      await writeFile(draft, html);
      return warnings;
    }
    const shown = await shareable(services, suite, suite.results);
    const rows = await rowsOf(services, shown);
    await writeFile(
      draft,
      format === 'junit'
        ? junitXml(shown)
        : await (format === 'csv'
            ? tableWorker.call('csvOf', rows)
            : tableWorker.call('xlsxOf', 'Results', rows)),
    );
    return [];
  });
}
