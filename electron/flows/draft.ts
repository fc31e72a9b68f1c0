import { Document, isMap, isScalar, isSeq, visit } from 'yaml';
import type { Selector } from '../../shared/flows/selector';
import type { Values } from './flow';
import { isValues } from './source';

export interface Line {
  command: string;
  value?: unknown;
  comment?: string;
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

/** A flow as YAML. Text is quoted wherever a YAML 1.1 reader, such as Maestro's, would take it for something else. */
export function flowText(header: Values, lines: Line[]): string {
  const options = { compat: 'yaml-1.1', aliasDuplicateObjects: false };
  const body = new Document(
    lines.map(({ command, value }) => (value === undefined ? command : { [command]: value })),
    options,
  );
  visit(body, {
    Scalar: (_, scalar) => {
      if (typeof scalar.value === 'string' && /^[“‘]|\n/.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  const items = isSeq(body.contents) ? body.contents.items : [];
  items.forEach((item, position) => {
    // It repeats the selector of the step after it, so it is kept to one line.
    const search = isMap(item) && item.get('scrollUntilVisible', true);
    if (isMap(search)) search.flow = true;
    let last = item;
    while (isMap(last) || isSeq(last)) last = isMap(last) ? last.items[0]?.value : last.items[0];
    const comment = lines[position]?.comment;
    if (comment && isScalar(last)) last.comment = ` ${comment}`;
  });
  const format = { lineWidth: 0, doubleQuotedAsJSON: true };
  return `${new Document(header, options).toString(format)}---\n${body.toString(format)}`;
}
