import { diffArrays } from 'diff';
import { parseDocument } from 'yaml';
import type { CaseStep, TestCase } from '#shared/cases/case';
import { revisionOf } from '#shared/flows/line-statuses';
import { type Outline, outlineOf, type OutlineStep } from '#shared/flows/outline';
import { deleteStep, insertSteps, setDisabled, setOptionsOfStep } from '#shared/flows/step-edits';
import { isValues, type Values, variableNameOf } from '#shared/flows/values';
import { flowText, inlineYaml, type Line, stepsText } from '#shared/flows/yaml-writer';
import { asLiteral } from '#shared/selectors/literals';
import { comparable } from '#shared/text';

type StepOptions = Partial<CaseStep>;

/** A case without steps has its title as its one step. A column of the examples becomes a variable. */
function optionsOfSteps({ steps, title, expected = '', examples }: TestCase): StepOptions[] {
  const written = (text = ''): string | undefined =>
    asLiteral(text).replace(/<([^<>]+)>/g, (all, name: string) =>
      examples?.some((row) => Object.hasOwn(row, name)) ? `\${${variableNameOf(name)}}` : all,
    ) || undefined;
  return (steps.length > 0 ? steps : [{ action: title, expected }]).map((step) => ({
    action: written(step.action),
    data: written(step.data),
    expected: written(step.expected),
  }));
}

const manualLine = (value: StepOptions): Line => ({ command: 'manual', value });

function headerOf(testCase: TestCase): { name: string; tags?: string[]; case: Values; data?: Values[] } {
  const { id, title, section, priority, description, preconditions, examples } = testCase;
  const tags = testCase.tags.length > 0 ? testCase.tags : undefined;
  const revision = (revisionOf(JSON.stringify(optionsOfSteps(testCase))) >>> 0).toString(36);
  return {
    name: title,
    tags,
    // With the imported tags and revision, a later import can tell its own changes from a person's.
    case: { id, section, priority, description, preconditions, tags, revision },
    data: examples?.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, value]) => [variableNameOf(name), value])),
    ),
  };
}

export const textOfCase = (testCase: TestCase, appId?: string): string =>
  flowText({ appId, ...headerOf(testCase) }, optionsOfSteps(testCase).map(manualLine));

const optionsOf = ({ value }: OutlineStep): Values => (isValues(value) ? value : { action: value });
const manualSteps = ({ steps }: Outline): OutlineStep[] =>
  steps.filter(({ name, depth }) => name === 'manual' && depth === 0);
const plain = (text: unknown): string => (typeof text === 'string' ? comparable(text) : '');
const contentOf = ({ action, data, expected }: Values): string =>
  [action, data, expected].map(plain).join('\n');

/** For each new step, the old step that it is a version of. */
function pairSteps(old: OutlineStep[], steps: StepOptions[]): (OutlineStep | undefined)[] {
  const pairs: (OutlineStep | undefined)[] = steps.map(() => undefined);
  const pairBy = (keyOf: (options: Values) => string): void => {
    let [from, to] = [0, 0];
    for (const { added, removed, count } of diffArrays(old.map(optionsOf).map(keyOf), steps.map(keyOf))) {
      for (let at = 0; !added && !removed && at < count; at++)
        if (!pairs.includes(old[from + at])) pairs[to + at] ??= old[from + at];
      if (!added) from += count;
      if (!removed) to += count;
    }
  };
  pairBy(contentOf);
  pairBy(({ action }) => plain(action));
  // A step that has moved, and then a reworded step in the place of an old one.
  steps.forEach(
    (step, at) =>
      (pairs[at] ??= old.find(
        (each) => !pairs.includes(each) && contentOf(optionsOf(each)) === contentOf(step),
      )),
  );
  steps.forEach((_, at) => {
    const previous = pairs[at - 1];
    const next = at === 0 ? old[0] : previous && old[old.indexOf(previous) + 1];
    if (next && !next.isDisabled && !pairs.includes(next)) pairs[at] ??= next;
  });
  return pairs;
}

/** Other commands and comments stay after the manual step that they followed. */
function withSteps(text: string, outline: Outline, steps: StepOptions[]): string {
  const old = manualSteps(outline);
  const lines = text.replace(/\n$/, '').split('\n');
  if (!old[0]) return insertSteps(text, outline, Infinity, stepsText(steps.map(manualLine))).text;
  const pairs = pairSteps(old, steps);
  const blockOf = (
    step: OutlineStep,
    change: (block: string, own: OutlineStep) => { text: string },
  ): string => {
    const end = old[old.indexOf(step) + 1]?.firstLine ?? Infinity;
    const shift = step.firstLine - 1;
    const own = {
      ...step,
      firstLine: 1,
      line: step.line - shift,
      lastLine: step.lastLine - shift,
      siblings: [],
    };
    return change(`${lines.slice(shift, end - 1).join('\n')}\n`, own).text.replace(/^\n$/, '');
  };
  // The automation of a step that has left the case is kept as a disabled step.
  const removed = (step: OutlineStep): string =>
    blockOf(step, (block, own) =>
      step.isDisabled
        ? { text: block }
        : 'commands' in optionsOf(step)
          ? setDisabled(block, own, true)
          : deleteStep(block, own),
    );
  const removedAfter = (position: number): string => {
    const next = old[position + 1];
    return next && !pairs.includes(next) ? removed(next) + removedAfter(position + 1) : '';
  };
  const blocks = steps.map((options, at) => {
    const step = pairs[at];
    if (!step) return stepsText([manualLine(options)]).replace(/^(?=.)/gm, ' '.repeat(old[0]?.indent ?? 0));
    const before = optionsOf(step);
    const isChanged = contentOf(before) !== contentOf(options);
    // Its automation was made for another action or result, so it must not pass the step.
    const outdated = isChanged && 'commands' in before ? { outdated: 'true' } : {};
    return (
      blockOf(step, (block, own) =>
        step.isDisabled ? { text: block } : setOptionsOfStep(block, own, { ...options, ...outdated }),
      ) + removedAfter(old.indexOf(step))
    );
  });
  return `${lines.slice(0, old[0].firstLine - 1).join('\n')}\n${removedAfter(-1)}${blocks.join('')}`;
}

/** Changes only the keys that come from the case, and only if the case has changed them. */
function withHeader(text: string, old: Values, testCase: TestCase, appId?: string): string {
  const header = headerOf(testCase);
  const listOf = (value: unknown): unknown[] => [value ?? []].flat();
  const imported = listOf(isValues(old.case) ? old.case.tags : undefined);
  const tags = [...new Set([...listOf(old.tags).filter((tag) => !imported.includes(tag)), ...testCase.tags])];
  const wanted = {
    ...header,
    tags: tags.length > 0 ? tags : undefined,
    data: header.data ?? old.data,
    appId: old.appId ?? appId,
  };
  const sorted = (key: string, value: unknown): string | undefined =>
    JSON.stringify(key === 'tags' ? listOf(value).sort() : value);
  const changed = Object.entries(wanted).filter(
    ([key, value]) => sorted(key, value) !== sorted(key, old[key]),
  );
  if (changed.length === 0) return text;
  const start = /^(#.*\n|\n)*---.*\n/.exec(text)?.[0].length ?? 0;
  const end = start + text.slice(start).search(/^---/m);
  const document = parseDocument(text.slice(start, end), { schema: 'failsafe' });
  for (const [key, value] of changed) {
    if (value === undefined) document.delete(key);
    else
      document.set(
        key,
        parseDocument(
          typeof value === 'string' ? inlineYaml(value) : flowText(value as Values, []).replace(/---\n$/, ''),
          { schema: 'failsafe' },
        ).contents,
      );
  }
  return (
    text.slice(0, start) + document.toString({ lineWidth: 0, flowCollectionPadding: false }) + text.slice(end)
  );
}

/** The text of a test after its case was imported again. Steps stay as a person has edited them, until the case's steps change. */
export function updatedText(text: string, outline: Outline, testCase: TestCase, appId?: string): string {
  const { header } = outline;
  const hasSameSteps = isValues(header.case) && header.case.revision === headerOf(testCase).case.revision;
  return withHeader(
    hasSameSteps ? text : withSteps(text, outline, optionsOfSteps(testCase)),
    header,
    testCase,
    appId,
  );
}

/** Whether a test has nothing in common with a case but its id. */
export const isUnrelated = (outline: Outline, testCase: TestCase): boolean =>
  plain(outline.header.name) !== plain(testCase.title) &&
  !manualSteps(outline).some((step) =>
    optionsOfSteps(testCase).some(({ action }) => plain(action) === plain(optionsOf(step).action)),
  );

export function outdatedCount(text: string): number {
  const outline = text.includes('outdated') ? outlineOf(text) : undefined;
  return outline
    ? manualSteps(outline).filter((step) => !step.isDisabled && optionsOf(step).outdated).length
    : 0;
}
