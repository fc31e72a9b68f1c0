import { type Command, Option } from 'commander';
import path from 'node:path';
import { newError } from '#shared/errors';
import { type ExportFormat, exportFormatSchema, exportName, formatImported } from '#shared/methods/exports';
import { writeFlowText } from '../../flows/parse/flow-file';
import { importRun } from '../../runs/archive/unpack';
import { exportRun, markdownOfRun } from '../../services/exports';
import { flowOfRun } from '../../services/saved-flows';
import type { CliContext } from '../context';

interface ExportOptions {
  format: 'flow' | ExportFormat;
  out?: string;
  force?: boolean;
  name?: string;
  fresh?: boolean;
  smallerScreens?: boolean;
}

export function addExportCommands(group: Command, session: CliContext): void {
  const { services, signal } = session;
  const finish = (result: { warnings: string[]; [field: string]: unknown }, text: string): void => {
    for (const warning of result.warnings) session.note(warning);
    session.print(result, text);
  };

  async function saveFlow(
    id: string,
    { out, force, name, fresh, smallerScreens }: ExportOptions,
  ): Promise<void> {
    if (force) throw newError.USAGE('An export as a flow never replaces a file.', 'Leave out --force.');
    const { text, warnings } = await flowOfRun(services, id, { name, fresh, smallerScreens });
    const file = out === undefined ? undefined : path.resolve(out);
    if (file !== undefined) await writeFlowText(file, text);
    finish(
      { path: file, text, warnings },
      out === undefined ? text.trimEnd() : `Saved. Run it with: tapwarden test ${out}`,
    );
  }

  group
    .command('export <id>')
    .description('Save a run as a test, a report, or a zip that another Tapwarden imports')
    .addOption(
      new Option('--format <format>').choices(['flow', ...exportFormatSchema.options]).makeOptionMandatory(),
    )
    .option(
      '--out <path>',
      'a new file; without one, a flow or Markdown is printed, and the others are named after the run',
    )
    .option('--force', 'replace a report or zip that is there')
    .option('--name <name>', "the flow's name; the run's goal unless given")
    .option('--fresh', "begin the flow by erasing the app's data")
    .option('--smaller-screens', 'let the flow scroll to elements that a smaller screen may not show')
    .action(async (id: string, options: ExportOptions) => {
      const { format, out, force, name, fresh, smallerScreens } = options;
      if (format === 'flow') return saveFlow(id, options);
      if (name !== undefined || fresh || smallerScreens)
        throw newError.USAGE(
          '--name, --fresh and --smaller-screens are for --format flow.',
          'Leave them out.',
        );
      if (format === 'markdown' && out === undefined) {
        const markdown = await markdownOfRun(services, id);
        return finish(markdown, markdown.text.trimEnd());
      }
      const file = path.resolve(out ?? exportName(id, format));
      const warnings = await exportRun(services, id, { format, file, replace: force }, signal);
      finish({ path: file, warnings }, `Saved ${file}`);
    });

  group
    .command('import <file>')
    .description('Add a run from a zip that Tapwarden exported')
    .action(async (file: string) => {
      const imported = await importRun(services, path.resolve(file), signal);
      const { id } = imported;
      finish(
        { ...imported, folder: services.runs.folderOf(id) },
        `${formatImported(imported)}. See it with: tapwarden runs show ${id}`,
      );
    });
}
