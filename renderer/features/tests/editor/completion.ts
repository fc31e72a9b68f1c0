import type { Screen } from '#shared/screen/model';
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
} from '@codemirror/autocomplete';
import { argumentsOf } from '#shared/actions/arguments';
import { commandActions, definitionOf } from '#shared/actions/catalogue';
import { actionNamed } from '#shared/actions/parse';
import { commands, conditionSchema, headerKeys, isCommand, optionsOf } from '#shared/flows/commands';
import { relations, selectorShape } from '#shared/flows/selector';
import { inlineYaml } from '#shared/flows/yaml-writer';
import { shortId } from '#shared/screen/model';
import { asPattern } from '#shared/selectors/literals';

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

/** The ids or the labels of the device's screen, as the value that is being typed. */
function completeValue(
  context: CompletionContext,
  typed: string,
  rest: string,
  screen?: Screen,
): CompletionResult | undefined {
  const [, key, quote = '', quotedPart, plainPart] =
    /(\bid|On|[vV]isible|text|element|below|above|Of|From|Child): +(?:(["'])((?:(?!\2).)*)|([^"'#{[,]*))$/.exec(
      typed,
    ) ?? [];
  if (key === undefined) return undefined;
  const names =
    key === 'id'
      ? screen?.nodes.map(({ id }) => shortId(id))
      : screen?.elements.flatMap(({ texts }) => texts);
  const from = context.pos - (quotedPart ?? plainPart ?? '').length;
  const inQuotes = (pattern: string): string =>
    quote === '"' ? JSON.stringify(pattern).slice(1) : `${pattern.replaceAll("'", "''")}'`;
  // The rest of a quoted text is replaced too, with its closing quote.
  const toClosingQuote = quote === '' ? 0 : rest.indexOf(quote) + 1;
  const options = [...new Set(names)].filter(Boolean).map((label): Completion => {
    const insert = quote === '' ? inlineYaml(asPattern(label)) : inQuotes(asPattern(label));
    return {
      label,
      detail: 'on the screen',
      apply: (view, _, start, end) =>
        view.dispatch(insertCompletionText(view.state, insert, start, end + toClosingQuote)),
    };
  });
  return { from, options };
}

/** Commands after a dash, a command's options under it, and what the device shows as values. */
export function completeFlow(
  context: CompletionContext,
  screen: () => Screen | undefined,
): CompletionResult | null {
  const { doc } = context.state;
  const line = doc.lineAt(context.pos);
  const typed = line.text.slice(0, context.pos - line.from);
  const values = completeValue(context, typed, line.text.slice(typed.length), screen());
  if (values) return values;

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
