import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import type { Selector } from '#shared/flows/selector';
import type { Values } from '../parse/flow';
import { isValues } from '../parse/source';

export interface Line {
  command: string;
  value?: unknown;
  comment?: string;
  /** A selector. If it matches, the step is not needed. */
  unless?: unknown;
}

/** A selector that is only a text is written as that text. */
export function compact(selector: Selector & { repeat?: number }): unknown {
  const short = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(short);
    if (!isValues(value)) return value;
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
    return entries.length === 1 && 'text' in value
      ? value.text
      : Object.fromEntries(entries.map(([key, inner]) => [key, short(inner)]));
  };
  return short(selector);
}

/** They repeat or qualify the selector beside them, so they are kept to one line. */
const ON_ONE_LINE = ['scrollUntilVisible', 'childOf', 'notVisible'];

function nodeOf({ command, value, comment, unless }: Line, document: Document): unknown {
  const node = document.createNode(value === undefined ? command : { [command]: value }, {
    aliasDuplicateObjects: false,
  });
  let first: unknown = node;
  while (isMap(first) || isSeq(first)) first = isMap(first) ? first.items[0]?.value : first.items[0];
  if (comment && isScalar(first)) first.comment = ` ${comment}`;
  return unless === undefined ? node : { runFlow: { when: { notVisible: unless }, commands: [node] } };
}

/** A flow as YAML. Text is quoted wherever a YAML 1.1 reader, such as Maestro's, would take it for something else. */
export function flowText(header: Values, lines: Line[]): string {
  const options = { compat: 'yaml-1.1', aliasDuplicateObjects: false };
  const head = new Document(header, options);
  const body = new Document(
    lines.map((line) => nodeOf(line, head)),
    options,
  );
  for (const document of [head, body]) {
    visit(document, {
      Scalar: (_, scalar) => {
        if (typeof scalar.value === 'string' && /^[“‘]|\n/.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
      },
      Pair: (_, { key, value }) => {
        if (ON_ONE_LINE.includes(String(key)) && isMap(value)) value.flow = true;
      },
    });
  }
  const format = { lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false };
  return `${head.toString(format)}---\n${body.toString(format)}`;
}
