import { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, type YAMLSeq } from 'yaml';
import { withAllEnabled } from './disabled-steps';
import { isValues, type Values } from './values';

/** Lines count from 1. */
export interface OutlineStep {
  name: string;
  /** What follows the name, with every scalar as text. */
  value: unknown;
  /** The first line of the comments directly above it, or else its own. */
  firstLine: number;
  line: number;
  lastLine: number;
  indent: number;
  depth: number;
  isDisabled: boolean;
  /** The list that it is in. */
  siblings: OutlineStep[];
}

/** A flow's steps with their lines, for editing the text step by step. It checks only the YAML, and not the commands. */
export interface Outline {
  header: Values;
  /** In the order of the file. A step's own commands follow it. */
  steps: OutlineStep[];
}

/** Deeper lists are shown as a part of their step. */
const MAX_DEPTH = 10;

function parse(lines: string[], disabled: Set<number>): Outline | undefined {
  const lineCounter = new LineCounter();
  const text = lines.join('\n');
  const documents = parseAllDocuments(text, { schema: 'failsafe', lineCounter, uniqueKeys: false });
  if (documents.some(({ errors }) => errors.length > 0)) return undefined;
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const isBlank = (line: number): boolean => lines[line - 1]?.trim() === '';
  const isComment = (line: number): boolean => /^\s*#/.test(lines[line - 1] ?? '');
  const filled = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.value === ''),
  );
  const header = filled.find(({ contents }) => isMap(contents));
  const [body, ...more] = filled.filter((each) => each !== header);
  const steps: OutlineStep[] = [];

  function add(list: YAMLSeq, values: unknown[], depth: number): void {
    const siblings: OutlineStep[] = [];
    list.items.forEach((item, position) => {
      const [start = 0, end = 0] = (isNode(item) && item.range) || [];
      let line = lineAt(start);
      while (line > 1 && !/^ *-( |$)/.test(lines[line - 1] ?? '')) line--;
      const indent = lines[line - 1]?.indexOf('-') ?? 0;
      let lastLine = Math.max(line, lineAt(Math.max(start, end - 1)));
      const isOutside = (at: number): boolean =>
        isComment(at) && (lines[at - 1]?.indexOf('#') ?? 0) <= indent;
      while (lastLine > line && (isBlank(lastLine) || isOutside(lastLine))) lastLine--;
      let firstLine = line;
      const limit = siblings.at(-1)?.lastLine ?? 0;
      while (firstLine - 1 > limit && isComment(firstLine - 1)) firstLine--;
      const whole = values[position];
      const [name = '', value = null] = isValues(whole) ? (Object.entries(whole)[0] ?? []) : [String(whole)];
      const step = {
        name,
        value,
        firstLine,
        line,
        lastLine,
        indent,
        depth,
        isDisabled: disabled.has(line),
        siblings,
      };
      siblings.push(step);
      steps.push(step);
      const inner = isMap(item) ? item.getIn([name, 'commands'], true) : undefined;
      if (isSeq(inner) && !inner.flow && isValues(value) && !step.isDisabled && depth < MAX_DEPTH)
        add(inner, value.commands as unknown[], depth + 1);
    });
  }

  const isList = isSeq(body?.contents) && !body.contents.flow;
  if (more.length > 0 || (body ? !isList : header && documents.length === 1)) return undefined;
  try {
    if (isSeq(body?.contents)) add(body.contents, body.toJS() as unknown[], 0);
    return { header: (header?.toJS() ?? {}) as Values, steps };
  } catch {
    // An alias without its anchor, or one that expands too far.
    return undefined;
  }
}

/** Undefined if the text is not valid YAML, or does not have one step to each dash. */
export function outlineOf(text: string): Outline | undefined {
  const original = text.split('\n');
  const { lines, disabled } = withAllEnabled(original);
  return parse(lines, disabled) ?? parse(original, new Set());
}

/** The innermost step on a line, or else the last one above it. */
export const stepAt = ({ steps }: Outline, line: number): OutlineStep | undefined =>
  steps.findLast((step) => step.firstLine <= line && line <= step.lastLine) ??
  steps.findLast((step) => step.depth === 0 && step.line <= line);
