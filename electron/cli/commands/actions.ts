import { type Command, Option } from 'commander';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { type Argument, argumentsOf } from '#shared/actions/arguments';
import { type ActionName, commandActions, definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { MAX_SCRIPT_LENGTH } from '#shared/actions/device-actions';
import { parseDeviceAction } from '#shared/actions/parse';
import { MAX_TYPED_TEXT_LENGTH } from '#shared/actions/text-actions';
import { newError } from '#shared/errors';
import { megabytes } from '#shared/text';
import { namingOf } from '../../actions/target';
import { offerModel } from '../../runner/kinds/manual';
import { RunSession } from '../../session/run-session';
import { Snapshots } from '../../storage/snapshots';
import { readInput } from '../../system/input-file';
import type { CliContext } from '../context';

type Values = Record<string, unknown>;

const hyphenated = (name: string): string => name.replaceAll('_', '-');

/** One command per action, derived from the catalogue. */
export function addActionCommands(program: Command, session: CliContext): void {
  for (const name of commandActions) {
    const { description, aliases = [], positional = [], targetKind } = definitionOf(name);
    const forms = positional.map((form) => form.join(' ').toUpperCase());
    const command = program
      .command(hyphenated(name))
      .aliases(
        [...new Set([name, ...aliases].flatMap((alias) => [alias, hyphenated(alias)]))].filter(
          (alias) => alias !== hyphenated(name),
        ),
      )
      .helpGroup('Actions:')
      .description(description)
      .usage(`[options] ${forms.length > 0 ? `[${forms.join(' | ')}]` : ''}`)
      .allowExcessArguments();
    const options = argumentsOf(name).map((argument) => [argument.name, optionFor(argument)] as const);
    for (const [, option] of options) command.addOption(option);
    if (targetKind === 'field') command.option('--at <x y...>', 'tap this point first');
    if (name === 'type' || name === 'clipboard_set') {
      command
        .option('--stdin', 'read the text from standard input')
        .option('--file <path>', 'read the text from a file');
    }

    if (name === 'shell')
      command.option('--script <path>', 'read the command from a file; - is standard input');

    command.action(async (given: Values) => {
      const flags = Object.fromEntries(options.map(([key, option]) => [key, given[option.attributeName()]]));
      const pipes = name === 'shell' && !process.stdin.isTTY;
      // With no command, what is piped in is the script; otherwise it is the command's input.
      if (pipes && command.args.length === 0 && flags.command === undefined) given.script ??= '-';
      const sources = [flags, byPosition(name, command.args), await textFromFile(given)];
      const action = parseDeviceAction({ ...merged(sources), action: name });
      const tapFirst = Array.isArray(given.at)
        ? [parseDeviceAction({ action: 'tap', coordinates: given.at })]
        : [];
      await runActions(
        session,
        [...tapFirst, action],
        pipes && given.script !== '-' ? process.stdin : undefined,
      );
    });
  }
}

function optionFor({ name, type, choices, description }: Argument): Option {
  const value =
    type === 'boolean'
      ? ''
      : ` <${choices?.join('|') ?? { integer: 'n', array: 'json', string: 'text' }[type]}>`;
  return new Option(`--${hyphenated(name)}${value}`, description);
}

function byPosition(name: ActionName, words: string[]): Values {
  if (words.length === 0) return {};
  const form = definitionOf(name).positional?.find((names) => names.length === words.length);
  if (form) return Object.fromEntries(form.map((key, position) => [key, words[position]]));
  const next = `Put text that has spaces in quotes, and see "tapwarden ${hyphenated(name)} --help".`;
  throw newError.USAGE(`${hyphenated(name)} does not take these ${words.length} arguments.`, next);
}

/** The line end that editors and `echo` add is not part of the text. */
async function textFromFile({ stdin, file, script }: Values): Promise<Values> {
  // A shell reads the carriage returns of a script from Windows as part of its words.
  if (typeof script === 'string')
    return { command: (await readText(script, MAX_SCRIPT_LENGTH)).replaceAll('\r\n', '\n') };
  const source = stdin ? '-' : file;
  if (typeof source !== 'string') return {};
  return { text: (await readText(source, MAX_TYPED_TEXT_LENGTH)).replace(/[\r\n]+$/, '') };
}

const readText = async (file: string, characters: number): Promise<string> =>
  new TextDecoder().decode(await readInput(file, characters * 4));

function merged(sources: Values[]): Values {
  const entries = sources
    .flatMap((source) => Object.entries(source))
    .filter(([, value]) => value !== undefined);
  const twice = entries.find(([key], position) => entries.findIndex(([other]) => other === key) !== position);
  if (twice) throw newError.USAGE(`The ${twice[0]} is given twice.`, 'Give it once.');
  return Object.fromEntries(entries);
}

async function runActions(session: CliContext, actions: DeviceAction[], stdin?: Readable): Promise<void> {
  const { services, signal } = session;
  const device = await services.devices.open(await session.deviceId(), signal);
  const run = await RunSession.open(services, device, { signal, screenshots: false });
  try {
    await offerModel(services, run);
    for (const action of actions) {
      const byIndex = namingOf(action).index !== undefined;
      const seen = byIndex ? { screen: await new Snapshots(services.home).last(device.id) } : undefined;
      const result = await run.act({
        action,
        by: 'person',
        seen,
        host: { stdin, onProgress: progressMeter(session) },
      });
      const { status, words, message, output } = result;
      // What a command printed is worth having even if it failed.
      if (status === 'refused' && !output) throw result.error;
      if (output?.diagnostics) session.note(output.diagnostics.trimEnd());
      if (status === 'refused') {
        session.warn(result.error);
        session.exitCode = 1;
      }
      if (action !== actions.at(-1)) continue;
      const value = { ok: status === 'ok', action: action.action, words, message, ...output?.data };
      if (output && !session.options.json) session.printRaw(output.text);
      else
        session.print(
          status === 'refused' ? { ...value, error: result.error.problem } : value,
          `${words}: ${message}`,
        );
    }
  } finally {
    await run.end({ outcome: 'unverified', reason: '' });
  }
  if (services.devices.tunnels.list.length === 0 || signal.aborted) return;
  session.note('It stays open until you press Ctrl+C.');
  await once(signal, 'abort');
}

/** A terminal gets a running count, which the result overwrites. A log gets a line now and then. */
function progressMeter(session: CliContext): (bytes: number) => void {
  let told = performance.now();
  return (bytes) => {
    if (performance.now() - told < (process.stderr.isTTY ? 100 : 2000)) return;
    told = performance.now();
    if (process.stderr.isTTY) process.stderr.write(`${megabytes(bytes)}\r`);
    else session.note(`${megabytes(bytes)} so far`);
  };
}
