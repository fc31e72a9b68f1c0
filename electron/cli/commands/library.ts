import { type Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { TapwardenError } from '#shared/errors';
import { filterRuns, type RunFilter, runStatusOf, statuses } from '#shared/runs/filter';
import { bytesOf, formatAmount, formatSize, isExpired, type Moved, TRASH_DAYS } from '#shared/runs/retention';
import { type ListedRun, titleOf } from '#shared/runs/summary';
import { count, oneLine, shorten } from '#shared/text';
import { type CliContext, table } from '../context';

function day(text: string): string {
  if (z.iso.date().safeParse(text).success) return text;
  throw new InvalidArgumentError('Give a day as YYYY-MM-DD.');
}

function rowOf(run: ListedRun): string[] {
  const { id, outcome, steps, bytes, tags, unreadable } = run;
  const standing = runStatusOf(run);
  const tagged = [shorten(titleOf(run), 70), ...tags.map((tag) => `[${tag}]`)].join(' ');
  return [
    id,
    outcome === null || outcome === standing ? standing : `${outcome} (${standing})`,
    unreadable ? '' : count(steps, 'step'),
    formatSize(bytes),
    unreadable?.message ?? oneLine(tagged),
  ];
}

export function addLibraryCommands(group: Command, session: CliContext): void {
  addFindingCommands(group, session);
  addKeepingCommands(group, session);
}

function addFindingCommands(group: Command, session: CliContext): void {
  const { runs, library, connections, suites } = session.services;
  group
    .command('list')
    .description('List the saved runs, newest first; with -d or -p, those of one device')
    .option('--search <words>', 'with these words in the goal, title, tags, notes, outcome or reason')
    .option('--goal <text>', 'with this text in the goal or title')
    .option('--app <package>', 'of this app')
    .addOption(new Option('--outcome <outcome>', 'with this outcome').choices(statuses))
    .option('--tag <tag>', 'with this tag')
    .option('--build <name>', "with these words in the build's name")
    .option('--suite <id>', 'of this suite run')
    .option('--since <day>', 'started on this day (YYYY-MM-DD) or later', day)
    .option('--until <day>', 'started on this day or earlier', day)
    .action(async (filter: RunFilter) => {
      const { profile } = session.options;
      const device = session.options.device ?? (profile && (await connections.deviceOfProfile(profile)));
      const suite =
        filter.suite && [filter.suite, ...((await suites.read(filter.suite)).mergedFrom ?? [])].join();
      const all = await runs.list();
      const found = filterRuns(all, { ...filter, device, suite });
      session.print(found, table(found.map(rowOf)) || (all.length > 0 ? 'No run matches.' : 'No runs yet.'));
    });

  group
    .command('rename <id> <title>')
    .description('Give a run a title; an empty one shows its goal again')
    .action(async (id: string, title: string) => {
      const annotations = await library.annotate(id, { title });
      session.print({ id, ...annotations }, annotations.title ?? 'The title is removed.');
    });

  group
    .command('tag <id> <tags...>')
    .description('Add tags to a run')
    .option('--remove', 'remove them instead')
    .action(async (id: string, tags: string[], { remove }: { remove?: boolean }) => {
      const annotations = await library.annotate(id, remove ? { removeTags: tags } : { tags });
      session.print({ id, ...annotations }, annotations.tags.join(', ') || 'No tags.');
    });
}

function addKeepingCommands(group: Command, session: CliContext): void {
  const { runs, library, preferences } = session.services;
  const tell = ({ moved, refused }: Moved, where: string): void => {
    const [first] = refused;
    for (const { problem } of refused) session.warn(problem);
    if (first) session.exitCode = TapwardenError.fromProblem(first.problem).kind === 'usage' ? 2 : 3;
    session.print(
      { ok: !first, error: first?.problem, moved, refused },
      `Moved ${count(moved.length, 'run')} ${where}.`,
    );
  };

  group
    .command('delete <ids...>')
    .description(`Move runs to the trash, where they stay for ${TRASH_DAYS} days`)
    .action(async (ids: string[]) => tell(await library.delete(ids), 'to the trash'));

  group
    .command('restore <ids...>')
    .description('Restore runs from the trash')
    .option('--deleted-at <time>', 'which copy, if a run was deleted twice; as "runs trash" shows it')
    .action(async (ids: string[], { deletedAt }: { deletedAt?: string }) =>
      tell(await library.restore(ids, deletedAt), 'back from the trash'),
    );

  group
    .command('trash')
    .description('List the deleted runs')
    .option('--empty', 'delete them permanently')
    .action(async ({ empty }: { empty?: boolean }) => {
      const trashed = await library.trash.list();
      if (empty) await library.emptyTrash();
      const text = empty
        ? `Deleted permanently: ${formatAmount(trashed)}.`
        : table(trashed.map((run) => [...rowOf(run), `deleted ${run.deletedAt}`]));
      session.print(trashed, text || 'The trash is empty.');
    });

  group
    .command('tidy')
    .description(`Apply the retention setting, and remove what was deleted over ${TRASH_DAYS} days ago`)
    .option('--dry-run', 'only list the runs that retention would move to the trash')
    .action(async ({ dryRun }: { dryRun?: boolean }) => {
      const { keepDays } = await preferences.settings();
      if (keepDays === undefined) session.note('Retention is off. It is set under Runs in the Settings.');
      if (!dryRun) return tell(await library.applyRetention(keepDays), 'to the trash');
      const expired = (await runs.list()).filter((run) => keepDays !== undefined && isExpired(run, keepDays));
      session.print(expired, table(expired.map(rowOf)) || 'No run would be moved.');
    });

  group
    .command('usage')
    .description('Show how much disk space the runs use')
    .action(async () => {
      const [saved, trashed] = [await runs.list(), await library.trash.list()];
      session.print(
        {
          runs: saved.length,
          bytes: bytesOf(saved),
          trash: { runs: trashed.length, bytes: bytesOf(trashed) },
        },
        table([
          ['Library', formatAmount(saved)],
          ['Trash', formatAmount(trashed)],
        ]),
      );
    });
}
