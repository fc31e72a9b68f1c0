import { issuesOf, messageOf, newError } from '../errors';
import { quoted } from '../text';
import { argumentsOf } from './arguments';
import { type Action, type ActionName, actionNames, definitionOf, type DeviceAction } from './catalogue';

const byAnyName = new Map<string, ActionName>(
  actionNames.flatMap((name) => [name, ...(definitionOf(name).aliases ?? [])].map((alias) => [alias, name])),
);

export const actionNamed = (spelled: string): ActionName | undefined =>
  byAnyName.get(spelled.trim().toLowerCase().replaceAll('-', '_'));

/** Validates a flat action object from a model, the window or the command line. */
export function parseAction(input: Record<string, unknown>): Action {
  const spelled = typeof input.action === 'string' ? input.action : '';
  const action = actionNamed(spelled);
  if (!action) {
    const message = spelled
      ? `There is no action ${quoted(spelled)}.`
      : '"action" must be the name of an action.';
    throw newError.INVALID_ACTION(message, `Use one of: ${actionNames.join(', ')}.`);
  }
  const { args, description } = definitionOf(action);
  const parsed = args.safeParse(normalised(action, input));
  if (!parsed.success) {
    const message = `Bad arguments for ${action} (${issuesOf(parsed.error)}).`;
    throw newError.INVALID_ACTION(message, `${description}.`);
  }
  return { action, ...parsed.data } as Action;
}

/** Accepts spellings that can mean only one thing: other tools' names, `null` for absent, `"7"` for 7. */
function normalised(action: ActionName, input: Record<string, unknown>): Record<string, unknown> {
  const { argAliases = {} } = definitionOf(action);
  const args = new Map(Object.entries(input).filter(([, value]) => value !== null && value !== undefined));
  for (const [alias, name] of Object.entries(argAliases)) {
    if (args.has(alias) && !args.has(name)) args.set(name, args.get(alias));
  }
  const { coordinates } = input;
  if (Array.isArray(coordinates) && coordinates.length === 2)
    args.set('x', coordinates[0]).set('y', coordinates[1]);

  for (const { name, type } of argumentsOf(action)) {
    const value = args.get(name);
    if (type === 'integer') args.set(name, numbered(value));
    if (type === 'array' && args.has(name)) args.set(name, listOf(value));
    if (type === 'boolean' && (value === 'true' || value === 'false')) args.set(name, value === 'true');
    if (name === 'extras' && typeof value === 'object') args.set(name, JSON.stringify(value));
    const isFraction = name === 'value' && Number.isFinite(value);
    if (type === 'string' && (Number.isSafeInteger(value) || isFraction)) args.set(name, String(value));
  }
  return Object.fromEntries([...args].filter(([, value]) => value !== undefined));
}

const numbered = (value: unknown): unknown =>
  typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value;

/** A command line and a form give a list as JSON, and a flow gives each number in it as text. */
function listOf(value: unknown): unknown {
  let list = value;
  try {
    if (typeof value === 'string') list = JSON.parse(value);
  } catch (error) {
    throw newError.INVALID_ACTION(
      `The list is not JSON (${messageOf(error)}).`,
      'Check its quotes and commas.',
    );
  }
  if (!Array.isArray(list)) return list;
  return list.map((item: unknown) =>
    typeof item === 'object' && item !== null
      ? Object.fromEntries(
          Object.entries(item).map(([key, inner]) => [key, key === 'text' ? inner : numbered(inner)]),
        )
      : item,
  );
}

/** An action that a person gives, which cannot be one of a planner's own. */
export function parseDeviceAction(input: Record<string, unknown>): DeviceAction {
  const action = parseAction(input);
  if (action.action !== 'done' && action.action !== 'ask_user') return action;
  throw newError.INVALID_ACTION(`Only a planner says ${action.action}.`, 'Choose another action.');
}
