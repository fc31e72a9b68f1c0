import { shortId, type Element, type Screen } from '#shared/screen/model';
import { namesOf } from '#shared/selectors/selector-generator';

export type FieldKind = keyof typeof values;

const LONG = 500;
const TEXT_EDGES = ['', 'W'.repeat(LONG), '😀👨‍👩‍👧', 'مرحبا שלום'];

/** The ordinary value comes first. Addresses and numbers are from the ranges that are reserved for examples. */
const values = {
  text: ['Tapwarden test', ...TEXT_EDGES, `O'Neil "<b>" 100%`],
  search: ['a', ...TEXT_EDGES, `O'Neil "<b>" 100%`],
  email: ['explorer@example.com', ...TEXT_EDGES, 'explorer@'],
  url: ['https://example.com/', ...TEXT_EDGES, 'http://'],
  phone: ['2025550123', '', '9'.repeat(30), '0'],
  number: ['2', '', '9'.repeat(30), '0', '-1', '0.5'],
  date: ['2024-06-15', '', '9999-12-31', '0001-01-01', '2023-02-30'],
  time: ['12:30', '', '23:59', '00:00'],
  // Many wrong passwords would lock an account.
  password: ['Tw-explorer-2468', ''],
};

/** In order: the first that fits counts. */
const NAMES: [FieldKind, RegExp][] = [
  ['search', /\b(search|query|filter|find)/],
  ['email', /\be ?mail/],
  ['date', /\b(date|birth|dob\b|yyyy)/],
  ['time', /\btime\b/],
  ['phone', /\b(phone|mobile|tel\b)/],
  ['url', /\b(url|website)\b/],
  [
    'number',
    /\b(spinbutton|number|amount|quantity|qty|count|age|price|total|budget|year|zip|guests|weight)\b/,
  ],
];

/** Trees do not give a field's input type, so its names decide. */
export function kindOf(field: Element, { nodes }: Screen): FieldKind {
  if (field.state.includes('password')) return 'password';
  const own = [nodes[field.node]?.className ?? '', shortId(field.id), ...namesOf(field)];
  const words = [...own, field.caption ?? '']
    .join(' ')
    .replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase();
  return NAMES.find(([, pattern]) => pattern.test(words))?.[0] ?? 'text';
}

export const valuesOf = (kind: FieldKind): string[] => values[kind];

export const isOrdinary = (text: string): boolean => Object.values(values).some(([first]) => first === text);

const quotable = [...new Set(Object.values(values).flat())].filter(({ length }) => length > 3);

/** An error often repeats the input that caused it, which must not make it another error. */
export const withoutValues = (message: string): string =>
  quotable
    .reduce((rest, value) => rest.replaceAll(value, ''), message)
    .replace(/W{10,}.*|(?<=")[^"]*(?="$)/s, '')
    .trim();
