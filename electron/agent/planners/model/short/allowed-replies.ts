import type { Action, ActionName } from '#shared/actions/catalogue';
import type { Screen } from '#shared/screen/model';
import { explanationSchema, replySchema } from '../reply-schema';

/** A small model repeats these after they have failed, whatever it is told. */
const BY_NAME: ActionName[] = ['launch', 'open_url', 'find_and_tap'];

function replyWith(action: ActionName, args: Record<string, object>): object {
  const properties = { think: explanationSchema('short'), action: { const: action }, ...args };
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/**
 * A schema that a local server turns into a grammar. It allows only the indices of this screen, and leaves out
 * what has had no effect on it.
 */
export function allowedReplies(
  { elements, keyboard }: Screen,
  offered: ActionName[],
  withoutEffect: Action[],
): object {
  const tapped = withoutEffect.flatMap((tried) => (tried.action === 'tap' ? (tried.index ?? []) : []));
  const last = withoutEffect.at(-1)?.action;
  const targets = elements.filter(({ index, role }) => role !== 'list' && !tapped.includes(index));
  const fields = elements.filter(({ role }) => role === 'field');
  const text = { type: 'string', minLength: 1 };
  const forms = new Map<ActionName, object>();
  if (targets.length > 0)
    forms.set('tap', replyWith('tap', { index: { enum: targets.map(({ index }) => index) } }));
  if (fields.length > 0)
    forms.set(
      'type',
      replyWith('type', {
        index: { enum: fields.map(({ index }) => index) },
        text,
        clear: { type: 'boolean' },
      }),
    );
  const isImpossible = (name: ActionName): boolean =>
    name === 'tap' || (name === 'type' && keyboard.length === 0) || (name === last && BY_NAME.includes(name));
  const others = offered.filter((name) => !forms.has(name) && !isImpossible(name));
  return {
    type: 'object',
    anyOf: [...offered.flatMap((name) => forms.get(name) ?? []), replySchema(others, 'short')],
  };
}
