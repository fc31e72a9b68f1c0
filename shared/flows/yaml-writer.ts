import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import type { Selector } from './selector';
import { isValues, type Values } from './values';

export interface Line {
  command: string;
  value?: unknown;
  comment?: string;
  /** A selector. If it matches, the step is not needed. */
  unless?: unknown;
  /** Its own commands. */
  steps?: Line[];
}

/** A selector that is only a text is written as that text. Maestro takes traits as one text. */
export function compact(selector: Selector & { repeat?: number; point?: string }): unknown {
  const short = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(short);
    if (!isValues(value)) return value;
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
    return entries.length === 1 && 'text' in value
      ? value.text
      : Object.fromEntries(
          entries.map(([key, inner]) => [key, key === 'traits' ? [inner].flat().join(' ') : short(inner)]),
        );
  };
  return short(selector);
}

/** They repeat or qualify the selector beside them, so they are kept to one line. */
const ON_ONE_LINE = ['scrollUntilVisible', 'childOf', 'notVisible'];

function nodeOf({ command, value, comment, unless, steps }: Line, document: Document): unknown {
  if (steps)
    return { [command]: { ...(value as Values), commands: steps.map((step) => nodeOf(step, document)) } };
  const node = document.createNode(value === undefined ? command : { [command]: value }, {
    aliasDuplicateObjects: false,
  });
  let first: unknown = node;
  while (isMap(first) || isSeq(first)) first = isMap(first) ? first.items[0]?.value : first.items[0];
  if (comment && isScalar(first)) first.comment = ` ${comment}`;
  return unless === undefined ? node : { runFlow: { when: { notVisible: unless }, commands: [node] } };
}

const FORMAT = { lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false };

/** Text is quoted wherever a YAML 1.1 reader, such as Maestro's, would take it for something else. */
function yamlOf(content: (document: Document) => unknown, collectionStyle?: 'flow'): string {
  const options = { compat: 'yaml-1.1', aliasDuplicateObjects: false };
  const document = new Document(content(new Document(null, options)), options);
  visit(document, {
    Scalar: (_, scalar) => {
      if (typeof scalar.value === 'string' && /^[“‘]|\n/.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
    Pair: (_, { key, value }) => {
      if (ON_ONE_LINE.includes(String(key)) && isMap(value)) value.flow = true;
    },
  });
  return document.toString({ ...FORMAT, collectionStyle });
}

/** A value on one line, which can follow a command's colon or stand in a `[list]`. */
export const inlineYaml = (value: unknown): string =>
  yamlOf(() => [value], 'flow')
    .trim()
    .slice(1, -1);

export const stepsText = (lines: Line[]): string =>
  lines.length > 0 ? yamlOf((document) => lines.map((line) => nodeOf(line, document))) : '';

export const flowText = (header: Values, lines: Line[]): string =>
  `${yamlOf(() => header)}---\n${stepsText(lines)}`;
