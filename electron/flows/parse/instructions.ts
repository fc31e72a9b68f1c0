import { argumentsOf } from '#shared/actions/arguments';
import { type ActionName, commandActions, definitionOf } from '#shared/actions/catalogue';
import { actionNamed, parseDeviceAction } from '#shared/actions/parse';
import { explain, TapwardenError } from '#shared/errors';
import { type CommandName, commandOf, commands, isCommand, optionsOf } from '#shared/flows/commands';
import { isValues, type Values } from '#shared/flows/values';
import { didYouMean } from '#shared/selectors/similarity';
import { quoted } from '#shared/text';
import type { Instruction } from './flow';
import { isExpression, issueAbout, type ValidationIssue } from './validation';

const droidClawNames = new Map<string, ActionName>([
  ['openUrl', 'open_url'],
  ['clipboard', 'clipboard_set'],
  ['settings', 'open_settings'],
]);
const ONLY_DROIDCLAW =
  'home enter clear paste done tap longpress type wait launch openUrl clipboard shell keyevent settings'.split(
    ' ',
  );
const ALSO_MAESTRO = ['launchApp', 'back', 'swipe', 'scroll'];

/** The two differ in one command: DroidClaw's `launchApp` does not restart the app. */
export const isDroidClaw = (names: string[]): boolean =>
  names.some((name) => ONLY_DROIDCLAW.includes(name)) &&
  names.every((name) => [...ONLY_DROIDCLAW, ...ALSO_MAESTRO].includes(name));

/** Parses a command's name and value. Returns an error message if they are not valid. */
export function instructionOf(name: string, value: unknown): Instruction | string {
  if (name === 'action' && typeof value === 'string')
    return instructionOf(value.replace('hide keyboard', 'hideKeyboard'), null);
  const action = droidClawNames.get(name) ?? actionNamed(name);
  if (isCommand(name) && !(action && isValues(value) && usesOwnArguments(action, name, value)))
    return commandWith(name, value);
  if (action && commandActions.includes(action)) return actionWith(action, value);
  if (/^\w+:\S/.test(name)) return `A space is missing after the colon in ${quoted(name)}.`;
  return `There is no command ${quoted(name)}. ${didYouMean(name, [...Object.keys(commands), ...commandActions]) ?? 'See docs/reference/flow-commands.md.'}`;
}

/** `swipe` and `scroll` are both commands and actions. */
const usesOwnArguments = (action: ActionName, command: CommandName, value: Values): boolean =>
  argumentsOf(action).some(({ name }) => name in value && !optionsOf(command).includes(name));

function commandWith(command: CommandName, value: unknown): Instruction | string {
  const { short } = commandOf(command);
  if (value === null) return { command, args: {} };
  if (isValues(value)) return { command, args: value };
  return short
    ? { command, args: { [short]: value } }
    : `${command} takes named options (${optionsOf(command).join(', ')}), not a value.`;
}

function actionWith(action: ActionName, value: unknown): Instruction | string {
  if (value === null) return { action, args: {} };
  if (isValues(value)) return { action, args: value };
  const { targetKind, positional = [] } = definitionOf(action);
  if (targetKind === 'pointer' && typeof value === 'string') return { action, args: {}, words: value };
  if (action === 'wait' && typeof value === 'string')
    return {
      action,
      args: {
        duration_ms: isExpression(value)
          ? `\${Math.round((${value.slice(2, -1)}) * 1000)}`
          : String(Math.round(Number(value) * 1000)),
      },
    };
  const given: unknown[] = [value].flat();
  const form = [...positional, ...(targetKind === 'field' ? [['x', 'y']] : [])].find(
    ({ length }) => length === given.length,
  );
  if (!form)
    return `${action} takes named options (${
      argumentsOf(action)
        .map(({ name }) => name)
        .join(', ') || 'none'
    }), not this value.`;
  return { action, args: Object.fromEntries(form.map((name, position) => [name, given[position]])) };
}

export function issueOfInstruction(instruction: Instruction): ValidationIssue | undefined {
  const { args } = instruction;
  if ('command' in instruction) {
    const { command } = instruction;
    return issueAbout(args, commandOf(command).args, command, optionsOf(command));
  }
  const { action, words } = instruction;
  const known = [
    ...argumentsOf(action).map(({ name }) => name),
    ...Object.keys(definitionOf(action).argAliases ?? {}),
    'coordinates',
  ];
  const stray = Object.keys(args).find((key) => !known.includes(key));
  if (stray !== undefined)
    return {
      path: [stray],
      message: `${action} has no option ${quoted(stray)}. ${didYouMean(stray, known) ?? 'See docs/reference/actions.md.'}`,
    };
  if (words !== undefined || Object.values(args).some(isExpression)) return undefined;
  try {
    parseDeviceAction({ ...args, action });
    return undefined;
  } catch (error) {
    return { path: [], message: explain(TapwardenError.from(error)) };
  }
}
