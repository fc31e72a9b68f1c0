import { oneLine, shorten } from '#shared/text';
import { legible, NO_STEPS, type Report } from './report';

// Jira takes 32,767 characters in a description.
const [MAX_STACK_LENGTH, MAX_SECTION_LENGTH] = [12_000, 4000];

/** Only inside `noformat` is text never read as markup, a mention or a link. */
function section(title: string, lines: string[], limit = MAX_SECTION_LENGTH): string[] {
  const text = shorten(legible(lines.join('\n')).replace(/\{(?=noformat)/gi, '{ '), limit);
  return text.trim() === '' ? [] : [`h2. ${title}\n{noformat}\n${text}\n{noformat}`];
}

/** A bug report in Jira's wiki markup, which version 2 of its API takes in Cloud and in Data Center. */
export function jiraMarkupOf({ run, steps, expected, actual, rate, environment, notes }: Report): string {
  const instructions = steps.flatMap(({ words, step }, at) => [
    `${at + 1}. ${oneLine(words)}`,
    ...(notes[step ?? '']?.split('\n').map((line) => `   ${line}`) ?? []),
  ]);
  return [
    ...section('Steps to reproduce', steps.length > 0 ? instructions : [NO_STEPS], 2 * MAX_SECTION_LENGTH),
    ...section('Expected', expected),
    ...section('Actual', [...actual, ...(rate ? [`Reproduction rate: ${rate}`] : [])]),
    ...section(
      'Environment',
      environment.map(([name, value]) => `${name}: ${oneLine(value)}`),
    ),
    ...section('Stack', run.crashed ? [run.crashed.crash.stack] : [], MAX_STACK_LENGTH),
  ].join('\n\n');
}
