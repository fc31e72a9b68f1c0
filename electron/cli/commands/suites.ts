import { type Command, Option } from 'commander';
import path from 'node:path';
import { newError } from '#shared/errors';
import { suiteExportName, suiteExtensions, type SuiteFormat, suiteFormats } from '#shared/methods/suites';
import { formatSeconds, type History, percent } from '#shared/suites/history';
import { buildLabel, formatCounts, statusNames } from '#shared/suites/suite';
import { containsPhrase, oneLine, shorten } from '#shared/text';
import { exportSuite } from '../../services/suites/exports';
import { mergeShards } from '../../services/suites/shards';
import { type CliContext, table } from '../context';
import { exitCodeOf, suiteJson, suiteText } from '../suite-summary';

/** One test has a line for each build, and several have a line each. */
function historyText({ builds, tests }: History): string {
  const [only, ...others] = tests;
  if (!only) return 'No test matches.';
  if (others.length === 0) {
    const rows = only.results.flatMap((cell, at) =>
      cell ? [[builds[at] ?? '', statusNames[cell.status], formatSeconds(cell.seconds), cell.run ?? '']] : [],
    );
    return `${only.name}: flake rate ${percent(only.flakeRate)}\n${table(rows)}`;
  }
  return table([
    ['Test', 'Flake rate', 'Duration', 'Latest builds, newest last'],
    ...tests.map(({ name, flakeRate, results }) => [
      shorten(oneLine(name), 60),
      percent(flakeRate),
      formatSeconds(results.findLast((cell) => cell?.seconds !== undefined)?.seconds),
      results
        .slice(-6)
        .map((cell) => cell?.status ?? '-')
        .join(' '),
    ]),
  ]);
}

export function addSuiteCommands(program: Command, session: CliContext): void {
  const { services, signal } = session;
  const { suites } = services;
  const group = program.command('suites').description('Suite runs, and the history of each test');

  group
    .command('list')
    .description('List the suite runs, newest first')
    .action(async () => {
      const listed = await suites.list();
      for (const { problem } of listed.unreadable) session.warn(problem);
      const rows = listed.suites.map(({ id, state, outcome, build, counts }) => [
        id,
        state === 'finished' ? outcome : state,
        buildLabel(build),
        formatCounts(counts),
      ]);
      session.print(listed.suites, table(rows) || 'No suite runs yet.');
    });

  group
    .command('show <id>')
    .description("Show a suite run's results")
    .action(async (id: string) => {
      const suite = await suites.read(id);
      session.print({ id, ...suiteJson(suite) }, suiteText(suite, { withGrid: true }));
    });

  group
    .command('export <id>')
    .description('Save a suite run as a report, a table, or a zip for "suites merge"')
    .addOption(
      new Option('--format <format>', 'by the extension of --out unless given').choices(suiteFormats),
    )
    .option('--out <file>', 'a new file; named after the suite run unless given')
    .option('--force', 'replace an export that is there')
    .action(
      async (
        id: string,
        { out, force, ...given }: { format?: SuiteFormat; out?: string; force?: boolean },
      ) => {
        const format =
          given.format ??
          (out === undefined
            ? 'html'
            : suiteFormats.find((each) => out.toLowerCase().endsWith(`.${suiteExtensions[each]}`)));
        if (!format)
          throw newError.USAGE(
            `The format of ${out ?? ''} is not clear.`,
            `Give --format with one of ${suiteFormats.join(', ')}.`,
          );
        const file = path.resolve(out ?? suiteExportName(id, format));
        const warnings = await exportSuite(services, id, { format, file, replace: force }, signal);
        for (const warning of warnings) session.note(warning);
        session.print({ path: file, warnings }, `Saved ${file}`);
      },
    );

  group
    .command('merge <shards...>')
    .description('Merge the shards of a suite, each a zip or an id. Exits as "test" would for all of them')
    .action(async (shards: string[]) => {
      const { id, warnings } = await mergeShards(services, shards, signal);
      const suite = await suites.read(id);
      for (const warning of warnings) session.note(warning);
      session.print({ id, ...suiteJson(suite) }, suiteText(suite));
      session.exitCode = exitCodeOf(suite);
    });

  group
    .command('history [test]')
    .description("Show each test's results by build, its flake rate and its duration")
    .option('--app <package>', 'the app that was tested last unless given')
    .action(async (wanted: string | undefined, { app }: { app?: string }) => {
      const all = await suites.history(app);
      const history = {
        ...all,
        tests: all.tests.filter(
          ({ test, name }) => wanted === undefined || test === wanted || containsPhrase(name, wanted),
        ),
      };
      session.print(history, historyText(history));
    });
}
