import { type Command, InvalidArgumentError } from 'commander';
import path from 'node:path';
import { caseFields, formatChanges, type ReadOptions } from '#shared/cases/case';
import { count } from '#shared/text';
import { caseWorker } from '../../flows/import/case-worker';
import { type CliContext, integerFrom } from '../context';

type Columns = ReadOptions['columns'];

function column(text: string, all: Columns): Columns {
  const [, name, header = ''] = /^(\w+)=([^]*)$/.exec(text) ?? [];
  const field = caseFields.find((each) => each === name?.toLowerCase());
  if (field) return { ...all, [field]: header };
  throw new InvalidArgumentError(`Give FIELD=COLUMN, where FIELD is one of ${caseFields.join(', ')}.`);
}

export function addCaseCommands(program: Command, session: CliContext): void {
  program
    .command('cases')
    .description('Written test cases')
    .command('import <file>')
    .description('Make a test with manual steps from each case of a CSV, XLSX or Gherkin file')
    .requiredOption('--out <folder>', 'the folder of tests; a case that is there already is updated')
    .option('--app <id>', 'the package or address of the app under test')
    .option('--encoding <name>', 'the encoding of a file that is not UTF-8, such as windows-1252 or gbk')
    .option('--sheet <name>', 'read only this sheet of a workbook')
    .option('--header-row <n>', 'the row that has the headers', integerFrom(1, 1000))
    .option('--column <field=column>', "a field's column, by header or letter; may be repeated", column)
    .action(
      async (
        file: string,
        { out, column: columns, ...options }: ReadOptions & { out: string; column: Columns },
      ) => {
        const imported = await caseWorker.call('importCases', path.resolve(file), path.resolve(out), {
          ...options,
          columns,
        });
        for (const warning of imported.warnings) session.note(warning);
        session.print(
          imported,
          `${count(imported.cases.length, 'case')} in ${out}: ${formatChanges(imported)}.`,
        );
      },
    );
}
