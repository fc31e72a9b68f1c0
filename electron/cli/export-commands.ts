import { type Command, Option } from 'commander';
import path from 'node:path';
import { writeFlowText } from '../flows/flow-file';
import { flowOfRun } from '../workbench/saved-flows';
import type { Session } from './session';

export function addExportCommands(group: Command, session: Session): void {
  group
    .command('export')
    .description('Save a run as a test')
    .argument('<id>')
    .addOption(new Option('--format <format>').choices(['flow']).makeOptionMandatory())
    .option('--out <path>', 'a new file; without one, it is printed')
    .option('--name <name>', "the flow's name; the run's goal unless given")
    .option('--fresh', "begin by erasing the app's data")
    .action(async (id: string, { out, ...options }: { out?: string; name?: string; fresh?: boolean }) => {
      const { text, warnings } = await flowOfRun(session.core, id, options);
      const file = out === undefined ? undefined : path.resolve(out);
      if (file !== undefined) await writeFlowText(file, text);
      for (const warning of warnings) session.note(warning);
      session.print(
        { path: file, text, warnings },
        out === undefined ? text.trimEnd() : `Saved. Prove it with: tapwarden test ${out}`,
      );
    });
}
