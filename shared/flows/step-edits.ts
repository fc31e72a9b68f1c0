import { isMap, isScalar, parseDocument, YAMLMap } from 'yaml';
import { commandOf, isCommand } from './commands';
import { commentOut, uncomment } from './disabled-steps';
import { type Outline, type OutlineStep, stepAt } from './outline';
import { isValues, type Values } from './values';
import { inlineYaml } from './yaml-writer';

// Each edit changes whole lines of the text, so every other line stays as it was written, with its comments.

export interface Edited {
  text: string;
  /** Where the cursor belongs afterwards. */
  line: number;
}

const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');

/** Replaces the lines `from` to `to`, which are both included. */
function replaced(text: string, from: number, to: number, lines: string[]): string {
  const all = text === '' ? [] : linesOf(text);
  all.splice(from - 1, to - from + 1, ...lines);
  return `${all.join('\n')}\n`;
}

const between = (text: string, from: number, to: number): string[] => linesOf(text).slice(from - 1, to);

const indented = (lines: string[], indent: number): string[] =>
  lines.map((line) => line && ' '.repeat(indent) + line);

const unindented = (lines: string[], indent: number): string[] =>
  lines.map((line) => line.replace(new RegExp(`^ {0,${indent}}`), ''));

/** Inserts steps after the step at a line. From the header, they go before the first step. */
export function insertSteps(text: string, outline: Outline, line: number, steps: string): Edited {
  const [step, [first]] = [stepAt(outline, line), outline.steps];
  const after = step?.lastLine ?? (first ? first.firstLine - 1 : text === '' ? 0 : linesOf(text).length);
  const lines = linesOf(steps);
  return {
    text: replaced(text, after + 1, after, indented(lines, (step ?? first)?.indent ?? 0)),
    line: after + 1 + lines.findLastIndex((each) => each.startsWith('- ')),
  };
}

/** The comments above the step stay, because they may be about the steps after it too. */
export function deleteStep(text: string, { line, lastLine, siblings }: OutlineStep): Edited {
  const previous = siblings.findLast((other) => other.line < line);
  return { text: replaced(text, line, lastLine, []), line: previous?.line ?? line };
}

/** Moves a step, with its comments, to the position of another step of the same list. */
export function moveStep(text: string, step: OutlineStep, target: OutlineStep): Edited {
  const own = between(text, step.firstLine, step.lastLine);
  const rest = replaced(text, step.firstLine, step.lastLine, []);
  const at = target.line < step.line ? target.firstLine : target.lastLine - own.length + 1;
  return { text: replaced(rest, at, at - 1, own), line: at + step.line - step.firstLine };
}

export function setDisabled(
  text: string,
  { line, lastLine, indent }: OutlineStep,
  isDisabled: boolean,
): Edited {
  const own = between(text, line, lastLine);
  const lines = isDisabled ? commentOut(own, indent) : own.map(uncomment);
  return { text: replaced(text, line, lastLine, lines), line };
}

/** Replaces neighbouring steps with a `runFlow`. Returns their text too. */
export function extractSteps(
  text: string,
  first: OutlineStep,
  last: OutlineStep,
  file: string,
): Edited & { steps: string } {
  const call = indented([`- runFlow: ${inlineYaml(file)}`], first.indent);
  return {
    text: replaced(text, first.firstLine, last.lastLine, call),
    line: first.firstLine,
    steps: `${unindented(between(text, first.firstLine, last.lastLine), first.indent).join('\n')}\n`,
  };
}

/** Edits the YAML of one step. `change` gets the map that has the step's name as its key. */
function rewritten(text: string, step: OutlineStep, change: (item: YAMLMap) => void): Edited {
  const { line, lastLine, indent } = step;
  const document = parseDocument(`${unindented(between(text, line, lastLine), indent).join('\n')}\n`, {
    schema: 'failsafe',
  });
  const item = document.get(0, true);
  if (isMap(item)) change(item);
  const lines = linesOf(document.toString({ lineWidth: 0, flowCollectionPadding: false }));
  return { text: replaced(text, line, lastLine, indented(lines, indent)), line };
}

const TEXT_KEYS = ['text', 'element', 'visible', 'notVisible', 'link', 'action'];
const TAKE_TEXT =
  /^(tapOn|doubleTapOn|longPressOn|inputText|assert(Not)?Visible|extendedWaitUntil|scrollUntilVisible|openLink|goal|manual)$/;

/** The path to the text that a step types, opens or looks for. */
function textPath({ name, value }: OutlineStep): string[] | undefined {
  const path = [name];
  let inner = TAKE_TEXT.test(name) ? value : undefined;
  while (isValues(inner)) {
    const values = inner;
    path.push(TEXT_KEYS.find((key) => key in values) ?? '');
    inner = values[path.at(-1) ?? ''];
  }
  return typeof inner === 'string' ? path : undefined;
}

export const textOfStep = (step: OutlineStep): string | undefined =>
  textPath(step)
    ?.slice(1)
    .reduce((inner, key) => (inner as Values)[key], step.value) as string | undefined;

export const setTextOfStep = (text: string, step: OutlineStep, value: string): Edited =>
  rewritten(text, step, (item) => {
    const scalar = item.getIn(textPath(step) ?? [], true);
    if (isScalar(scalar))
      Object.assign(scalar, { value, type: inlineYaml(value) === value ? 'PLAIN' : 'QUOTE_DOUBLE' });
  });

/** Sets some options of a step, and removes those that are undefined. Its other options and comments stay. */
export const setOptionsOfStep = (
  text: string,
  step: OutlineStep,
  values: Record<string, string | undefined>,
): Edited =>
  rewritten(text, step, (item) => {
    const options = optionsIn(item, step);
    options.flow = false;
    for (const [key, value] of Object.entries(values)) {
      if (value === undefined) options.delete(key);
      else if (options.get(key) !== value) {
        const isNew = !options.has(key);
        options.set(key, parseDocument(inlineYaml(value), { schema: 'failsafe' }).contents);
        // Its own commands stay last.
        const commands = options.items.findIndex((pair) => String(pair.key) === 'commands');
        if (isNew && commands >= 0) options.items.push(...options.items.splice(commands, 1));
      }
    }
  });

/** Adds steps at the end of a step's own commands. */
export function appendCommands(text: string, outline: Outline, step: OutlineStep, steps: string): Edited {
  const first = outline.steps[outline.steps.indexOf(step) + 1];
  const last = first && first.depth > step.depth ? first.siblings.at(-1) : undefined;
  if (last) return insertSteps(text, outline, last.line, steps);
  const block = setOptionsOfStep(text, step, { commands: undefined }).text;
  const end = step.lastLine + linesOf(block).length - linesOf(text).length;
  const lines = indented(['commands:', ...indented(linesOf(steps), 2)], step.indent + 4);
  return { text: replaced(block, end + 1, end, lines), line: step.line };
}

/** A value without a key becomes the option that it stands for. */
function optionsIn(item: YAMLMap, { name }: OutlineStep): YAMLMap {
  const own = item.get(name, true);
  const options = isMap(own) ? own : new YAMLMap();
  if (isScalar(own) && isCommand(name)) options.set(commandOf(name).short, own);
  item.set(name, options);
  return options;
}

export const isOptional = ({ value }: OutlineStep): boolean => isValues(value) && value.optional === 'true';

export const mayBeOptional = ({ name, value }: OutlineStep): boolean =>
  isCommand(name) && (isValues(value) || (typeof value === 'string' && commandOf(name).short !== undefined));

export const setOptional = (text: string, step: OutlineStep, optional: boolean): Edited =>
  rewritten(text, step, (item) => {
    const options = optionsIn(item, step);
    if (optional) options.set('optional', 'true');
    else options.delete('optional');
  });
