import { z } from 'zod';
import { quoted } from '../text';
import { flag, listOf, numberIn, oneOf, text, wholeIn } from './values';

export const relations = ['below', 'above', 'leftOf', 'rightOf', 'containsChild', 'childOf'] as const;
export const states = ['enabled', 'checked', 'focused', 'selected'] as const;

export interface Selector
  extends
    Partial<Record<(typeof relations)[number], Selector>>,
    Partial<Record<(typeof states)[number], boolean>> {
  text?: string;
  id?: string;
  css?: string;
  index?: number;
  width?: number;
  height?: number;
  tolerance?: number;
  traits?: ('text' | 'long-text' | 'square')[];
  containsDescendants?: Selector[];
  optional?: boolean;
}

export const namesSomething = (selector: Selector): boolean =>
  [
    ...relations,
    ...states,
    ...(['text', 'id', 'css', 'index', 'width', 'height', 'traits', 'containsDescendants'] as const),
  ].some((key) => selector[key] !== undefined);
export const NAME_SOMETHING = 'needs a text, an id or another way to find the element';

export const selectorSchema: z.ZodType<Selector> = z.lazy(() =>
  z.preprocess(
    (value) => (typeof value === 'string' ? { text: value } : value),
    z.strictObject(selectorShape).refine(namesSomething, NAME_SOMETHING),
  ),
);

const pixels = numberIn(0, 100_000).optional();
const other = selectorSchema.optional();

export const selectorShape = {
  text: text.optional(),
  id: text.optional(),
  css: text.optional(),
  index: wholeIn(-10_000, 10_000).optional(),
  width: pixels,
  height: pixels,
  tolerance: pixels,
  enabled: flag,
  checked: flag,
  focused: flag,
  selected: flag,
  traits: z
    .preprocess(
      (value) => (typeof value === 'string' ? value.replaceAll('_', '-').split(/\s+/) : value),
      z.array(oneOf('text', 'long-text', 'square')),
    )
    .optional(),
  below: other,
  above: other,
  leftOf: other,
  rightOf: other,
  containsChild: other,
  childOf: other,
  containsDescendants: listOf(selectorSchema).optional(),
  optional: flag,
};

/** The CSS of a selector and of those within it. */
export const cssIn = (selector: Selector): string[] => [
  ...(selector.css === undefined ? [] : [selector.css]),
  ...[
    ...relations.flatMap((relation) => selector[relation] ?? []),
    ...(selector.containsDescendants ?? []),
  ].flatMap(cssIn),
];

const relationWords = {
  below: 'below',
  above: 'above',
  leftOf: 'left of',
  rightOf: 'right of',
  containsChild: 'around',
  childOf: 'inside',
};

export function formatSelector(selector: Selector): string {
  const { text: words, id, css, index, width, height, traits = [], containsDescendants = [] } = selector;
  const names = [
    words === undefined ? [] : quoted(words),
    id === undefined ? [] : `id ${quoted(id)}`,
    css === undefined ? [] : `css ${quoted(css)}`,
  ].flat();
  const facts = [
    ...states.flatMap((state) =>
      selector[state] === undefined ? [] : `${selector[state] ? '' : 'not '}${state}`,
    ),
    ...traits,
    ...((width ?? height) === undefined ? [] : [`${width ?? 'any'} by ${height ?? 'any'}`]),
    ...(index === undefined ? [] : [`index ${index}`]),
  ];
  return [
    names.join(' with ') || 'an element',
    ...(facts.length > 0 ? [`(${facts.join(', ')})`] : []),
    ...relations.flatMap((relation) =>
      selector[relation] ? `${relationWords[relation]} ${formatSelector(selector[relation])}` : [],
    ),
    ...containsDescendants.map((inner) => `containing ${formatSelector(inner)}`),
  ].join(' ');
}
