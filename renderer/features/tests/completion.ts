import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { argumentsOf } from '#shared/actions/arguments';
import { definitionOf, commandActions } from '#shared/actions/catalogue';
import { actionNamed } from '#shared/actions/parse';
import { commands, conditionSchema, headerKeys, isCommand, optionsOf } from '#shared/flows/commands';
import { relations, selectorShape } from '#shared/flows/selector';

const HOLD_A_SELECTOR = [
  ...relations,
  'containsDescendants',
  'element',
  'visible',
  'notVisible',
  'from',
  'cropOn',
];

const everyCommand: Completion[] = [
  ...Object.entries(commands).map(([label, { description }]) => ({ label, detail: description, boost: 5 })),
  ...commandActions
    .filter((verb) => !isCommand(verb))
    .map((label) => ({ label, detail: definitionOf(label).description })),
];

function keysUnder(parent: string): string[] {
  const action = actionNamed(parent);
  if (isCommand(parent)) return optionsOf(parent);
  if (parent === 'when' || parent === 'while') return Object.keys(conditionSchema.shape);
  if (HOLD_A_SELECTOR.includes(parent)) return Object.keys(selectorShape);
  return action ? argumentsOf(action).map(({ name }) => name) : [];
}

/** Commands after a dash, a command's options under it, and the labels that the device shows as values. */
export function completeFlow(context: CompletionContext, labels: () => string[]): CompletionResult | null {
  const { doc } = context.state;
  const line = doc.lineAt(context.pos);
  const typed = line.text.slice(0, context.pos - line.from);
  const [, value] = /(?:On|[vV]isible|text|element|below|above|Of|From): +([^"'#]*)$/.exec(typed) ?? [];
  if (value !== undefined)
    return {
      from: context.pos - value.length,
      options: labels().map((label) => ({ label, apply: JSON.stringify(label), detail: 'on the screen' })),
    };

  const [, lead, word = ''] = /^( *(?:- )?)(\w*)$/.exec(typed) ?? [];
  if (lead === undefined || (word === '' && !context.explicit)) return null;
  const from = context.pos - word.length;
  if (lead.includes('-')) return { from, options: everyCommand, validFor: /^\w*$/ };
  const above = doc
    .sliceString(0, line.from)
    .split('\n')
    .map((text) => /^( *(?:- )?)(\w+):/.exec(text));
  const parent = above.findLast((match) => match?.[1] !== undefined && match[1].length < lead.length)?.[2];
  const keys = lead === '' ? headerKeys : keysUnder(parent ?? '');
  return { from, options: keys.map((label) => ({ label, apply: `${label}: ` })), validFor: /^\w*$/ };
}
