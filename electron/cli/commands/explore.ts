import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { BROWSER_DEVICE } from '#shared/devices';
import { issuesOf, newError } from '#shared/errors';
import { formatChanges, formatCoverage } from '#shared/explore/changes';
import {
  DEFAULT_STEPS,
  exploreOptionsSchema,
  formatCrashCount,
  formatReproduction,
  MAX_SEED,
  MAX_STEPS,
  parseDuration,
  reproductionRate,
  UNFINISHED,
  type Exploration,
  type ExploreOptions,
} from '#shared/explore/exploration';
import { formatTotals, screenFindings } from '#shared/explore/findings';
import { formatCrash } from '#shared/runs/evidence';
import { count } from '#shared/text';
import { shownPath } from '../../flows/parse/paths';
import { ExplorationRun } from '../../runner/explore/exploration-run';
import { RunManager } from '../../runner/run-manager';
import { analysisOf, reportOfExploration } from '../../services/explorations';
import { requireReplaceable } from '../../system/output-file';
import { integerFrom, table, type CliContext } from '../context';
import { outcomeCodes } from '../progress';
import { prepareReport } from '../report-file';

const PROGRESS_EVERY_MS = 10_000;
const REPORT = 'report.html';
const MAX_LISTED = 20;

function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined)
    throw new InvalidArgumentError('Give a time from 1 second to 7 days, such as 8h, 30m or 1h30m.');
  return ms;
}

async function devicesOf(
  { app, allDevices }: { app: string; allDevices?: boolean },
  session: CliContext,
): Promise<string[]> {
  if (allDevices) return session.readyDevices();
  const { device, profile } = session.options;
  if (/^https?:/i.test(app) && (device ?? profile) === undefined) return [BROWSER_DEVICE];
  return (await session.deviceId()).split(',').flatMap((id) => id.trim() || []);
}

async function show(
  session: CliContext,
  stored: Exploration,
  report?: { file: string; write: (html: string) => Promise<void> },
): Promise<void> {
  const { services } = session;
  const exploration = services.explorations.masked(stored);
  const { id, start, build, seed, steps, screens, ending, notes } = exploration;
  const { changes, coverage } = await analysisOf(services, exploration);
  await report?.write(await reportOfExploration(services, exploration, { changes, coverage }));
  const findings = screenFindings(exploration);
  const skipped = screens.flatMap(({ title, skipped: own }) =>
    own.map(({ words, reason }) => ({ screen: title, action: words, reason })),
  );
  const crashes = exploration.crashes.map((found) => {
    const { signature, flow, path: words, attempts, isMinimised, hits, run, crash } = found;
    return {
      signature,
      flow,
      steps: words.length,
      reproduced: reproductionRate(found),
      attempts,
      minimised: isMinimised,
      actions: words,
      hits,
      run,
      crash,
    };
  });
  const reason =
    ending?.reason ??
    `${formatTotals(exploration)}. ${(await services.explorations.isRunning(id)) ? 'It is still running.' : UNFINISHED}`;
  const lines = [
    ...exploration.crashes.flatMap((found) => [
      `✗ ${formatCrash(found.crash)}`,
      ...found.path.slice(-MAX_LISTED).map((words) => `    ${words}`),
      `  ${formatReproduction(found)}: ${shownPath(found.flow)}`,
    ]),
    ...findings.map(({ text }) => `! ${text}`),
    ...skipped
      .slice(0, MAX_LISTED)
      .map((each) => `Skipped on ${each.screen}: ${each.action}. ${each.reason}.`),
    ...(skipped.length > MAX_LISTED
      ? [`The report lists ${count(skipped.length - MAX_LISTED, 'more skipped action')}.`]
      : []),
    ...notes,
    ...(coverage.tests > 0 ? [formatCoverage(coverage, screens.length)] : []),
    ...(changes ? formatChanges(changes) : []),
    `Exploration ${id}, seed ${seed}${exploration.devices.some(({ simulated }) => simulated) ? ' (simulated device)' : ''}${report ? `. Report: ${shownPath(report.file)}` : ''}`,
    `${ending?.problem ? `${ending.problem.code}: ` : ''}${reason}`,
  ];
  const facts = {
    id,
    outcome: ending?.outcome ?? null,
    reason,
    app: start.app,
    build,
    seed,
    steps,
    erasedData: start.erasesData,
  };
  const titles = (ids: number[]): string[] => ids.map((screen) => screens[screen]?.title ?? '');
  session.print(
    {
      ...facts,
      screens: screens.length,
      crashes,
      findings: findings.map(({ kind, text }) => ({ kind, text })),
      skipped,
      untested: coverage.tests > 0 ? titles(coverage.unvisited) : null,
      changes: changes && {
        ...changes,
        newScreens: titles(changes.newScreens),
        changedScreens: titles(changes.changedScreens),
      },
      notes,
      report: report?.file,
      error: ending?.problem,
    },
    lines.join('\n'),
  );
}

const reportAt = async (file: string): Promise<Parameters<typeof show>[2]> => ({
  file: path.resolve(file),
  write: await prepareReport(file, 'html'),
});

export function addExploreCommands(program: Command, session: CliContext): void {
  const { services, signal } = session;
  program
    .command('explore')
    .description(
      'Look for crashes with no goal, and save the shortest test for each. -d takes several devices, separated by commas',
    )
    .requiredOption('--app <app>', "the app's package or name, or the address of a site")
    .option(
      '--steps <n>',
      `stop after this many actions; the default is ${DEFAULT_STEPS}`,
      integerFrom(1, MAX_STEPS),
    )
    .addOption(
      new Option('--for <time>', 'stop after this time, such as 8h or 30m')
        .argParser(duration)
        .conflicts('steps'),
    )
    .option(
      '--seed <n>',
      'repeat the walk of an earlier exploration; random unless given',
      integerFrom(0, MAX_SEED),
    )
    .option('--setup <flow>', 'a test that signs in; it runs at each start')
    .option('--out <folder>', 'where the tests and report.html go; the data folder unless given')
    .option('--erase-data', "erase the app's data at each start")
    .option('--build <name>', "the build's name; its version unless given")
    .option('--all-devices', 'use every attached device')
    .option('--no-model', 'never ask the model that is set up')
    .option('--max-cost <dollars>', 'stop asking the model before it costs more', Number)
    .action(async (given: Omit<ExploreOptions, 'devices'> & { for?: number; allDevices?: boolean }) => {
      const { data: options, error } = exploreOptionsSchema.safeParse({
        ...given,
        durationMs: given.for,
        devices: await devicesOf(given, session),
      });
      if (!options)
        throw newError.USAGE(
          `The exploration cannot start (${issuesOf(error)}).`,
          'See "tapwarden explore --help".',
        );
      // A bad folder is found now, and not in the morning.
      if (options.out !== undefined) await requireReplaceable(path.join(options.out, REPORT), 'html');
      const run = await ExplorationRun.open(new RunManager(services, { signal }), options, signal);
      session.note(`Exploration ${run.state.id} of ${run.state.start.app}, seed ${run.state.seed}.`);
      if (run.state.start.erasesData && !run.state.start.isSite)
        session.note("The app's data is erased at each start.");
      let told = { activity: '', at: 0 };
      run.onProgress = (state) => {
        const { activity } = services.explorations.masked({ ...state, screens: [] });
        if (
          activity === '' ||
          (activity === told.activity && performance.now() - told.at < PROGRESS_EVERY_MS)
        )
          return;
        told = { activity, at: performance.now() };
        session.note(`${formatTotals(state)}. ${activity}`);
      };
      const report = await reportAt(path.join(run.folder, REPORT));
      const exploration = await run.run();
      await show(session, exploration, report);
      session.exitCode = outcomeCodes[exploration.ending?.outcome ?? 'error'];
    });

  const group = program.command('explorations').description('Saved explorations');
  group
    .command('list')
    .description('List the explorations, newest first')
    .action(async () => {
      const { explorations, unreadable } = await services.explorations.list();
      for (const problem of unreadable) session.warn(problem);
      const rows = explorations.map(({ id, app, build, crashes, screens, ending, isRunning }) => [
        id,
        ending?.outcome ?? (isRunning ? 'running' : 'incomplete'),
        build ?? app,
        `${formatCrashCount(crashes)}, ${count(screens, 'screen')}`,
      ]);
      session.print(explorations, table(rows) || 'No explorations yet.');
    });
  group
    .command('show <id>')
    .description("Show an exploration's findings")
    .option('--report <file>', 'write its HTML report')
    .action(async (id: string, { report }: { report?: string }) =>
      show(
        session,
        await services.explorations.read(id),
        report === undefined ? undefined : await reportAt(report),
      ),
    );
}
