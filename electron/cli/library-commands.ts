import type { Command } from 'commander';
import { count, oneLine, shorten } from '../../shared/words';
import { type Session, table } from './session';

export function addLibraryCommands(group: Command, session: Session): void {
  const { runs } = session.core;
  group
    .command('list')
    .description('List the saved runs, newest first')
    .action(async () => {
      const summaries = await runs.list();
      const rows = summaries.map(({ id, outcome, steps, goal, unreadable }) =>
        unreadable
          ? [id, 'unreadable', '', unreadable.message]
          : [id, outcome ?? 'running', count(steps, 'step'), shorten(oneLine(goal), 70)],
      );
      session.print(summaries, table(rows) || 'No runs yet.');
    });
}
