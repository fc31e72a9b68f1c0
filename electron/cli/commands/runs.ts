import type { Command } from 'commander';
import { linkForRun } from '#shared/bugs';
import { deviceLabel } from '#shared/devices';
import { type Annotations, annotationsSchema } from '#shared/runs/annotations';
import { type Crash, formatApp, formatCrash } from '#shared/runs/evidence';
import {
  type Entry,
  foldRun,
  formatResult,
  noteKeyOf,
  type Run,
  statusOf,
  stepsOf,
  takenOf,
} from '#shared/runs/fold';
import { summarise } from '#shared/runs/summary';
import { formatUsage } from '#shared/runs/usage';
import { formatCheck } from '#shared/screen/checks';
import { count, oneLine } from '#shared/text';
import { readAnnotations } from '../../runs/store/annotations';
import { acceptRepair } from '../../services/saved-flows';
import { type CliContext, table } from '../context';
import { formatRepair } from '../suite-summary';
import { addAnalysisCommands } from './analysis';
import { addExportCommands } from './exports';
import { addLibraryCommands } from './library';

export function addRunsCommands(program: Command, session: CliContext): void {
  const { runs } = session.services;
  const group = program.command('runs').description('Saved runs');
  addLibraryCommands(group, session);
  addExportCommands(group, session);
  addAnalysisCommands(group, session);

  group
    .command('show <id>')
    .description('Show a run step by step')
    .action(async (id: string) => {
      const log = await runs.read(id);
      const run = foldRun(log);
      const folder = runs.folderOf(id);
      if (log.damagedLines > 0)
        session.note(`${count(log.damagedLines, 'damaged line')} of the log could not be read.`);
      const annotations = await readAnnotations(folder).catch(() => {
        session.note("The run's title, tags and notes could not be read.");
        return annotationsSchema.parse({});
      });
      const bug = annotations.bug ?? linkForRun((await session.services.bugs.read()).links, run);
      session.print(
        runJson(run, folder, { ...annotations, bug }),
        runText(run, folder, { ...annotations, bug }),
      );
    });

  group
    .command('repair <id>')
    .description('Accept the repair that a failed flow proposed')
    .action(async (id: string) => {
      const repair = await acceptRepair(session.services, id);
      session.print({ ok: true, repair }, formatRepair(repair));
    });
}

function runJson(run: Run, folder: string, annotations: Annotations): unknown {
  const steps = stepsOf(run).map((step) => {
    const { proposal, decision } = step;
    return {
      step: step.number,
      by: proposal.by,
      action: takenOf(step).action,
      words: takenOf(step).words,
      proposed: decision?.edit && proposal.action,
      rule: proposal.rule,
      spend: step.spend,
      think: proposal.think,
      decision: decision && { approved: decision.approved, by: decision.by, reason: decision.reason },
      status: statusOf(step, run),
      message: formatResult(step, run),
      note: annotations.notes[step.number],
      before: step.before,
      after: step.after,
    };
  });
  const checks = run.timeline
    .filter((entry) => entry.kind === 'check')
    .map(({ result: { check, held, found } }) => ({ ...check, held, found }));
  const notes = run.timeline
    .filter((entry) => entry.kind === 'note')
    .map(({ note: { at, about, text } }) => ({ at, about, text }));
  const commands = run.timeline
    .filter((entry) => entry.kind === 'command')
    .map(({ start: { file, line, words }, result: { status, message } }) => ({
      file,
      line,
      words,
      status,
      message,
    }));
  return {
    ...summarise(run),
    annotations,
    row: run.start.row,
    condition: run.start.condition,
    system: run.system,
    apps: run.apps,
    crash: run.crashed && { ...run.crashed.crash, step: run.crashed.step },
    commands,
    repair: run.repair,
    notes,
    planner: run.start.planner,
    error: run.ending?.problem,
    folder,
    steps,
    checks,
  };
}

function runText(run: Run, folder: string, { title, tags, notes, bug }: Annotations): string {
  const { goal, device, planner, at } = run.start;
  const entryText = (entry: Entry): string =>
    entry.kind === 'note'
      ? `   ${entry.note.text}`
      : entry.kind === 'command'
        ? `   ${entry.start.words} [${entry.result.status}] ${entry.result.message}`
        : entry.kind === 'check'
          ? `   ${formatCheck(entry.result.check)} [${entry.result.held ? 'passed' : 'failed'}] ${entry.result.found}`
          : `${entry.number}. ${takenOf(entry).words} [${statusOf(entry, run)}] ${formatResult(entry, run)}`;
  const facts = table([
    ...(title ? [['Title', oneLine(title)]] : []),
    ['Goal', oneLine(goal)],
    ['Device', deviceLabel(device)],
    ...(run.system ? [['System', run.system.os]] : []),
    ...run.apps.map((app) => ['App', formatApp(app)]),
    ...(tags.length > 0 ? [['Tags', tags.join(', ')]] : []),
    ...(run.start.condition ? [['Condition', run.start.condition]] : []),
    ...(run.start.suite ? [['Suite run', run.start.suite]] : []),
    ...(bug ? [['Bug', bug.url]] : []),
    ['Planner', planner?.name ?? 'none'],
    ...(run.spend ? [['Spent', formatUsage(run.spend)]] : []),
    ['Started', at],
    ['Folder', folder],
    ['Outcome', run.ending ? `${run.ending.outcome}: ${run.ending.reason}` : 'running'],
  ]);
  const lines = run.timeline.flatMap((entry) => {
    const note = notes[noteKeyOf(entry) ?? ''];
    return [
      entryText(entry),
      ...crashText(entry.kind === 'step' ? entry.crash : undefined),
      ...(note ? [indented(`Note: ${note}`)] : []),
    ];
  });
  const unpinned = stepsOf(run).some(({ crash }) => crash) ? undefined : run.crashed?.crash;
  return [facts, '', ...crashText(unpinned), ...lines].join('\n');
}

const indented = (text: string): string => text.replace(/^/gm, '   ');

const crashText = (crash: Crash | undefined): string[] =>
  crash ? [indented(formatCrash(crash)), indented(indented(crash.stack))] : [];
