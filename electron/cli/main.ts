import '../system/polyfills';
import { Command, CommanderError, Option } from 'commander';
import { type ErrorKind, newError, stopped, TapwardenError } from '#shared/errors';
import { version } from '../../package.json';
import { createServices } from '../services/services';
import type { Environment } from '../system/processes';
import { addActionCommands } from './commands/actions';
import { addBugCommands } from './commands/bugs';
import { addCaseCommands } from './commands/cases';
import { addConnectionCommands } from './commands/connections';
import { addModelCommands } from './commands/models';
import { addExploreCommands } from './commands/explore';
import { addReleaseCommands } from './commands/releases';
import { addRunCommand } from './commands/run';
import { addRunsCommands } from './commands/runs';
import { addScreenCommands } from './commands/screen';
import { addServingCommands } from './commands/servers';
import { addSharingCommands } from './commands/sharing';
import { addSuiteCommands } from './commands/suites';
import { addTestCommand } from './commands/test';
import { CliContext, type GlobalOptions } from './context';
import { withDotenv } from './dotenv';

const exitCodes: Record<ErrorKind, number> = {
  refused: 1,
  usage: 2,
  trouble: 3,
  disconnected: 3,
  stopped: 4,
};

function buildProgram(session: CliContext): Command {
  const program = new Command('tapwarden')
    .description('Supervised device automation. With no command, opens the window.')
    .version(version)
    .option('-d, --device <id>', 'the device; "practice" is the built-in simulated phone')
    .option('-p, --profile <name>', 'the device that was saved under this name')
    .option('--dotenv <file>', 'read variables from this file')
    .option('--json', 'print one JSON value')
    .addOption(new Option('--json-out').implies({ json: true }).hideHelp())
    .helpCommand(true)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
    .hook('preSubcommand', (_, command) => void (session.services.locks.role = command.name()))
    .hook('preAction', () => void (session.options = program.opts<GlobalOptions>()));
  addRunCommand(program, session);
  addTestCommand(program, session);
  addExploreCommands(program, session);
  addCaseCommands(program, session);
  addSuiteCommands(program, session);
  addReleaseCommands(program, session);
  addBugCommands(program, session);
  addScreenCommands(program, session);
  addConnectionCommands(program, session);
  addSharingCommands(program, session);
  addRunsCommands(program, session);
  addModelCommands(program, session);
  addActionCommands(program, session);
  addServingCommands(program, session);
  return program;
}

function report(thrown: unknown, session: CliContext): number {
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return 0;
  const error =
    thrown instanceof CommanderError
      ? newError.USAGE(usageMessage(thrown), 'See "tapwarden --help".')
      : TapwardenError.from(session.signal.aborted ? session.signal.reason : thrown);
  session.services.log.fault('The command line', exitCodes[error.kind] === 3 ? thrown : error);
  session.warn(error);
  // The options are not parsed yet when the error is in them.
  if (process.argv.some((arg) => /^--json(-out)?$/.test(arg))) {
    session.options.json = true;
    session.print({ ok: false, error: error.problem }, '');
  }
  return exitCodes[error.kind];
}

function usageMessage({ code, message }: CommanderError): string {
  if (code === 'commander.help') return 'A subcommand is missing.';
  return `${message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase()).replace(/\.$/, '')}.`;
}

async function main(): Promise<void> {
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK']) {
    process.on(name, () => {
      if (interruption.signal.aborted && name === 'SIGINT')
        setTimeout(() => process.exit(exitCodes.stopped), 1000);
      interruption.abort(stopped('Stopped by you.'));
    });
  }
  // A reader such as `head` may leave early.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

  const sessionWith = (env: Environment): CliContext =>
    new CliContext(createServices(env), env, interruption.signal);
  let session = sessionWith(process.env);
  process.on('uncaughtExceptionMonitor', (error) => session.services.log.fault('Uncaught', error));
  let exitCode: number;
  try {
    const { env, file } = await withDotenv(process.env, process.argv.slice(2));
    session = sessionWith(env);
    if (file !== undefined) session.note(`Variables are read from ${file}.`);
    session.services.devices.recover();
    // Left to guess, Commander takes Electron running as Node for a packaged app.
    await buildProgram(session).parseAsync(process.argv, { from: 'node' });
    exitCode = session.exitCode;
  } catch (error) {
    exitCode = report(error, session);
  }
  await session.services.devices.close();
  // A request that was stopped may leave a retry timer behind, so the process does not wait for its loop.
  process.stderr.write('', () => process.stdout.write('', () => process.exit(exitCode)));
}

void main();
