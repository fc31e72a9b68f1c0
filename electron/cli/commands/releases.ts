import { type Command, Option } from 'commander';
import path from 'node:path';
import { issuesOf, newError } from '#shared/errors';
import { releaseExportName } from '#shared/methods/suites';
import { decisionSchema, formatSignOff, type Release, sectionsOf } from '#shared/suites/release';
import { buildLabel, formatCounts } from '#shared/suites/suite';
import { count, oneLine } from '#shared/text';
import { exportRelease, readRelease, signRelease } from '../../services/suites/releases';
import { type CliContext, table } from '../context';

function releaseText(release: Release): string {
  const { build, previous, counts, signOffs } = release;
  return [
    `${buildLabel(build)}${previous ? `, compared with ${previous}` : ''}: ${formatCounts(counts)}`,
    ...sectionsOf(release).flatMap(([title, items]) => [
      `${title}: ${items.length}`,
      ...items.map(
        (item) => `   ${oneLine(item.title)}: ${item.detail}${item.bug ? ` Bug: ${item.bug}` : ''}`,
      ),
    ]),
    ...(signOffs.length > 0
      ? signOffs.map((each) => `${formatSignOff(each, release)} ${each.comment}`.trim())
      : ['Not signed.']),
  ].join('\n');
}

export function addReleaseCommands(program: Command, session: CliContext): void {
  const { services } = session;
  const group = program
    .command('releases')
    .description('Builds, compared and signed off. A build is named by a part of its name');
  const comparing = (name: string): Command =>
    group
      .command(`${name} [build]`)
      .option('--against <build>', 'the build to compare with; the one before it unless given');

  group
    .command('list')
    .description('List the builds that were tested, newest first')
    .action(async () => {
      const builds = (await services.suites.builds()).reverse();
      const rows = builds.map((build) => [
        buildLabel(build),
        build.firstAt,
        count(build.suites.length, 'suite run'),
      ]);
      session.print(builds, table(rows) || 'No build has been tested yet.');
    });

  comparing('show')
    .description('Compare a build with the one before; the latest unless given')
    .action(async (build: string | undefined, { against }: { against?: string }) => {
      const release = await readRelease(services, { build, against });
      session.print(release, releaseText(release));
    });

  group
    .command('sign <build>')
    .description('Record a decision about a build')
    .requiredOption('--name <name>', 'who decides')
    .addOption(
      new Option('--decision <decision>')
        .choices(decisionSchema.shape.decision.options)
        .makeOptionMandatory(),
    )
    .option('--comment <text>', 'the reason', '')
    .action(async (build: string, options: object) => {
      const { data, error } = decisionSchema.safeParse(options);
      if (error) throw newError.USAGE(`That cannot be saved (${issuesOf(error)}).`, 'Nothing was changed.');
      const release = await signRelease(services, { build }, data);
      session.print(release, releaseText(release));
    });

  comparing('export')
    .description('Save the release page as one HTML file')
    .option('--out <file>', 'a new file; named after the build unless given')
    .option('--force', 'replace a page that is there')
    .action(
      async (
        build: string | undefined,
        { against, out, force }: { against?: string; out?: string; force?: boolean },
      ) => {
        const release = await readRelease(services, { build, against });
        const file = path.resolve(out ?? releaseExportName(release.build.name));
        await exportRelease(services, release, { file, replace: force });
        session.print({ path: file }, `Saved ${file}`);
      },
    );
}
