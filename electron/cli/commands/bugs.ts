import { Argument, type Command } from 'commander';
import { type BugDraft, GITHUB_API, trackerNames, trackerSchema } from '#shared/bugs';
import { issuesOf, newError, stopped } from '#shared/errors';
import { draftBug, fileBug, readTracker, saveTracker, TOKEN_VARIABLE } from '../../services/bugs/filing';
import { readInput } from '../../system/input-file';
import type { CliContext } from '../context';
import { answerTo } from '../terminal-approver';
import { terminalInput } from '../terminal-input';

function draftText({ tracker, title, body, attachments }: BugDraft, run: string): string {
  const files = attachments.map(({ name, type, bytes }) =>
    type === 'text/plain'
      ? `Attachment ${name}:\n${Buffer.from(bytes).toString()}`
      : `Attachment ${name}: the screen where run ${run} went wrong.`,
  );
  return [`To: ${tracker.project} at ${tracker.url}`, `Title: ${title}`, '', body, ...files].join('\n');
}

export function addBugCommands(program: Command, session: CliContext): void {
  const { services, signal } = session;
  const group = program.command('bugs').description('File a run as a GitHub or Jira issue');

  group
    .command('setup')
    .description('Choose the tracker')
    .addArgument(new Argument('<tracker>').choices(Object.keys(trackerNames)))
    .requiredOption('--project <name>', "GitHub's OWNER/REPOSITORY, or Jira's project key")
    .option('--url <address>', "Jira's address, or the API of a GitHub Enterprise server")
    .option('--user <email>', 'the account, for Jira Cloud')
    .option('--issue-type <name>', "Jira's issue type; Bug unless given")
    .option('--token-stdin', 'read the token from standard input, and save it in the keychain')
    .action(async (kind: string, { tokenStdin, ...options }: { tokenStdin?: boolean }) => {
      const { data: tracker, error } = trackerSchema.safeParse({
        kind,
        url: kind === 'github' ? GITHUB_API : '',
        ...options,
      });
      if (error)
        throw newError.USAGE(
          `The tracker cannot be saved (${issuesOf(error)}).`,
          'See "tapwarden bugs setup --help".',
        );
      await saveTracker(services, tracker, tokenStdin ? (await readInput('-', 4096)).toString() : undefined);
      const saved = await readTracker(services);
      if (saved.token === 'memory')
        throw newError.NO_KEYCHAIN(
          'The tracker is saved, but there is no keychain for its token.',
          `Set ${TOKEN_VARIABLE} instead.`,
        );
      session.print(
        saved,
        `Saved.${saved.token === 'none' ? ` Give its token with --token-stdin, or set ${TOKEN_VARIABLE}.` : ''}`,
      );
    });

  group
    .command('file <run>')
    .description('Show the issue for a run, and create it after you confirm')
    .option('--title <text>', "in place of the run's own")
    .option('--no-attachments', 'send no screenshot and no log')
    .option('--dry-run', 'only show what would be sent')
    .option('--yes', 'create it without asking')
    .action(
      async (
        run: string,
        options: { title?: string; attachments: boolean; dryRun?: boolean; yes?: boolean },
      ) => {
        const found = await draftBug(services, run);
        const draft = {
          ...found,
          title: options.title?.trim().slice(0, 255) || found.title,
          attachments: options.attachments ? found.attachments : [],
        };
        const attachments = draft.attachments.map(({ name }) => name);
        if (options.dryRun)
          return session.print({ ...draft, attachments, digest: undefined }, draftText(draft, run));
        session.note(draftText(draft, run));
        if (!options.yes && !terminalInput())
          throw newError.STOPPED(
            'Nothing was sent, because there is nobody to confirm it.',
            'Add --yes to send it.',
          );
        if (!options.yes && !/^y(es)?$/i.test(await answerTo('Create this issue? [y]es, [n]o:')))
          throw stopped('Nothing was sent.');
        const filed = await fileBug(
          services,
          { run, digest: draft.digest, title: draft.title, attachments },
          signal,
        );
        for (const warning of filed.warnings) session.note(warning);
        session.print(filed, `Created ${filed.url}`);
      },
    );
}
