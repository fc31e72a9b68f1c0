import { isScalar, visit } from 'yaml';
import { newError } from '#shared/errors';
import { type Outline, outlineOf, type OutlineStep } from '#shared/flows/outline';
import { appendCommands, setOptionsOfStep } from '#shared/flows/step-edits';
import { isValues } from '#shared/flows/values';
import { type Entry, foldRun, type Run } from '#shared/runs/fold';
import { type Check, evaluateCheck } from '#shared/screen/checks';
import { pageKey } from '#shared/screen/current';
import { containsPhrase, escapeRegExp, quoted } from '#shared/text';
import { editScalars, type ScalarEdit } from '../../flows/edit/scalars';
import { readFlowText, writeFlowText } from '../../flows/parse/flow-file';
import { type RecordedRun, recordFlow } from '../../flows/record/record-flow';
import type { RunSession } from '../../session/run-session';
import type { StepOrigin } from '../../session/tester';
import type { Services } from '../services';

const STILL_WAITING = 'You can still mark the step without automating it.';

const hasPassed = (entry: Entry): boolean =>
  entry.kind === 'check' ? entry.result.held : entry.kind !== 'command' || entry.result.status === 'passed';

/** Without this, every row of the data would be run with the values of this one. */
function withVariables(steps: string, variables: StepOrigin['variables']): string {
  const names = new Map(Object.entries(variables).map(([name, value]) => [value, name]));
  const values = [...names.keys()].filter(Boolean).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    `\\$\\{[^}]*\\}|(?<![\\p{L}\\p{N}])(?:${values.map(escapeRegExp).join('|') || '(?!)'})(?![\\p{L}\\p{N}])`,
    'gu',
  );
  const edited =
    editScalars(steps, ([document]) => {
      const edits: ScalarEdit[] = [];
      if (document)
        visit(document, {
          Pair: (_, { key, value }) => {
            if (isScalar(value) && /^(text|inputText|tapOn|assert(Not)?Visible|element)$/.test(String(key)))
              edits.push([
                value,
                String(value.value).replace(pattern, (found) =>
                  names.has(found) ? `\${${names.get(found) ?? ''}}` : found,
                ),
              ]);
          },
        });
      return edits;
    }) ?? steps;
  const unused = Object.entries(variables).find(([name]) => !edited.includes(`\${${name}}`));
  if (!unused) return edited;
  throw newError.USAGE(
    `The step uses the variable ${unused[0]}, and it is not clear where its value ${quoted(unused[1])} belongs in what you did.`,
    `Automate it with a row whose values all differ. ${STILL_WAITING}`,
  );
}

/** The commands for what was done since the step began to wait, and for the checks. */
async function commandsOf(
  { runs }: Services,
  run: Run,
  origin: StepOrigin,
  checks: Check[],
): Promise<{ text: string; warnings: string[] }> {
  const { manual, lastFrame, lastAt } = run;
  const screenOf: RecordedRun['screenOf'] = async ({ tree }) =>
    (await runs.frame(run.start.id, { tree })).screen;
  if (!manual?.before || !lastFrame)
    throw newError.RUN_NOT_RECORDED(
      'This run saves no screens, and automation is made from them.',
      'Choose the recording level Step in Settings.',
    );
  const [before, after] = [await screenOf(manual.before), await screenOf(lastFrame)];
  const done = run.timeline.slice(manual.from).filter(hasPassed);
  if (!done.some(({ kind }) => kind === 'step') && pageKey(before) !== pageKey(after))
    throw newError.USAGE(
      'The screen has changed, and no action was recorded.',
      `Do the step on the screen in this window. ${STILL_WAITING}`,
    );
  const checked = checks.map((check): Entry => {
    const { held, found } = evaluateCheck(check, after);
    if (!held) throw newError.USAGE(`An assertion does not pass now. ${found}`, 'Leave it out.');
    return {
      kind: 'check',
      ordinal: 0,
      before: lastFrame,
      result: { type: 'checked', at: lastAt, check, held, found },
    };
  });
  const part = { ...run, timeline: [...done, ...checked] };
  const { text, warnings } = await recordFlow([{ run: part, screenOf }], {
    into: { ...origin, hasSteps: origin.hasSteps || manual.automation === 'partial' },
  });
  // Outdated commands that have run and passed need nothing more.
  if (text === '' && manual.automation !== 'partial')
    throw newError.USAGE('There is nothing to automate yet.', 'Do the step, or add an assertion.');
  return {
    text:
      text &&
      withVariables(
        text,
        manual.automation === 'partial' ? usedIn(text, origin.variables) : origin.variables,
      ),
    warnings,
  };
}

/** The commands that a step has already may use the other variables. */
const usedIn = (steps: string, variables: StepOrigin['variables']): StepOrigin['variables'] =>
  Object.fromEntries(
    Object.entries(variables).filter(([, value]) => value !== '' && containsPhrase(steps, value)),
  );

/** An earlier step may have been automated since the run began, so the step is not found by its line. */
function stepIn(text: string, { action, occurrence }: StepOrigin): [Outline, OutlineStep] {
  const outline = outlineOf(text);
  const step = outline?.steps.filter(
    ({ name, value, isDisabled }) =>
      name === 'manual' && !isDisabled && (isValues(value) ? value.action : value) === action,
  )[occurrence];
  if (outline && step) return [outline, step];
  throw newError.FILE_CHANGED('The test has been changed, and no longer has this step.', STILL_WAITING);
}

/** Saves what was done for the waiting manual step as its commands. Returns what the tester should know. */
export async function automateStep(
  services: Services,
  session: RunSession,
  origin: StepOrigin,
  checks: Check[],
): Promise<string[]> {
  if ((await services.drafts.all()).has(origin.file))
    throw newError.FILE_CHANGED(
      'The test has edits that are not saved.',
      'Save or discard them, and try again.',
    );
  await session.observe();
  const run = foldRun(await services.runs.read(session.id));
  const { text: commands, warnings } = await commandsOf(services, run, origin, checks);
  const old = await readFlowText(origin.file);
  const replaced = run.manual?.automation === 'partial' ? {} : { commands: undefined };
  const { text } = setOptionsOfStep(old, stepIn(old, origin)[1], { outdated: undefined, ...replaced });
  await writeFlowText(
    origin.file,
    commands ? appendCommands(text, ...stepIn(text, origin), commands).text : text,
    old,
  );
  return warnings;
}
