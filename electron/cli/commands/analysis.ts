import type { Command } from 'commander';
import {
  type AccessibilityFinding,
  auditedScreensOf,
  gapsOf,
  sourceOf,
} from '#shared/accessibility/findings';
import { differenceName, formatVerdict, remarksOn } from '#shared/compare/describe';
import type { ComparedStep } from '#shared/compare/moves';
import { differs, firstDifference, type Row } from '#shared/compare/rows';
import { treeDifferences } from '#shared/compare/screens';
import { formatCrash } from '#shared/runs/evidence';
import { foldRun } from '#shared/runs/fold';
import { summarise } from '#shared/runs/summary';
import { formatElementChange } from '#shared/screen/difference';
import { count, oneLine, shorten } from '#shared/text';
import { pixelDifference } from '../../images/operations';
import { compareRuns, framesOf } from '../../runs/analysis/compare';
import { audit } from '../../runs/analysis/findings';
import type { RunStore } from '../../runs/store/run-store';
import { type CliContext, table } from '../context';

const MAX_CHANGES_SHOWN = 20;

export function addAnalysisCommands(group: Command, session: CliContext): void {
  const { runs } = session.services;
  group
    .command('compare <a> <b>')
    .description('Align two runs and find their first difference')

    .action(async (idA: string, idB: string) => {
      const { a, b, rows } = await compareRuns(runs, [idA, idB], session.signal);
      const first = rows.find(differs);
      const details = first ? await detailsOf(runs, [idA, idB], first) : [];
      const [summary, remarks] = [formatVerdict(rows), remarksOn(a, b, rows)];
      const json = {
        firstDifference: firstDifference(rows),
        summary,
        details,
        remarks,
        a: { ...summarise(a), id: idA },
        b: { ...summarise(b), id: idB },
        rows: rows.map((row) => ({ a: moveJson(row.a), b: moveJson(row.b), differences: row.differences })),
      };
      const lines = table([['', `A: ${idA}`, `B: ${idB}`, ''], ...rows.map(rowCells)]);
      const shown = details.slice(0, MAX_CHANGES_SHOWN).map((detail) => `  ${detail}`);
      if (details.length > shown.length) shown.push(`  and ${details.length - shown.length} more`);
      session.print(json, [lines, '', summary, ...shown, ...remarks].join('\n'));
    });

  group
    .command('findings <id>')
    .description("List the accessibility problems on a run's screens")

    .action(async (id: string) => {
      const run = foldRun(await runs.read(id));
      const { findings, screens, skipped } = await audit(
        runs,
        id,
        auditedScreensOf(run),
        run.system?.density,
      );
      const gaps = gapsOf(run, skipped);
      const total = `${count(findings.length, 'finding')} on ${count(screens, 'screen')}.`;
      session.print({ findings, screens, gaps }, [...findings.map(findingText), total, ...gaps].join('\n'));
    });
}

function findingText(finding: AccessibilityFinding): string {
  const { title, advice, step } = finding;
  return `${title}${step === undefined ? '' : ` (step ${step})`}\n  ${advice}\n  ${sourceOf(finding)}\n`;
}

function moveJson(move: ComparedStep | undefined): unknown {
  if (!move) return null;
  const { kind, step, words, status, message, crash } = move;
  return { kind, step, words, status, message, crash };
}

function rowCells(row: Row): string[] {
  const cell = (move: ComparedStep | undefined): string => {
    if (!move) return '';
    const number = move.kind === 'step' || move.kind === 'unsent' ? `${move.step}. ` : '';
    return `${number}${shorten(oneLine(move.words), 44)}${move.status === 'ok' ? '' : ` [${move.status}]`}`;
  };
  const names = row.differences.map((difference) => differenceName(difference, row));
  return [differs(row) ? '!' : '', cell(row.a), cell(row.b), names.join(', ')];
}

/** What each run said of the row, and how its screens differ. */
async function detailsOf(
  runs: RunStore,
  ids: [string, string],
  { a, b, differences }: Row,
): Promise<string[]> {
  const said = Object.entries({ A: a, B: b }).flatMap(([name, move]) =>
    move ? [oneLine(`${name}: ${move.words}. ${move.crash ? formatCrash(move.crash) : move.message}`)] : [],
  );
  const onScreen = differences.find((difference) => difference === 'tree' || difference === 'pixels');
  if (!onScreen || !a?.after || !b?.after) return said;
  const [ours, theirs] = await framesOf(runs, ids, [a.after, b.after]);
  if (onScreen === 'tree')
    return [...said, ...treeDifferences(ours.screen, theirs.screen).map(formatElementChange)];
  const { areas } = await pixelDifference(ours, theirs);
  return [...said, ...areas.map((area) => `~ pixels in [${area.join(', ')}]`)];
}
