import { AstBuilder, GherkinClassicTokenMatcher, Parser } from '@cucumber/gherkin';
import {
  type Background,
  type Feature,
  IdGenerator,
  type Rule,
  type Scenario,
  type Step,
  StepKeywordType,
} from '@cucumber/messages';
import type { CaseStep, TestCase } from '#shared/cases/case';
import { messageOf, newError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';

/** The tags with which TestRail, Xray, Zephyr and Qase name a case. */
const ID_TAG = /^(?:(C\d+|TC[-_]?\d+)|(?:TEST_|(?:id|tc|TestCaseKey|QaseID)[:=])(.+))$/i;

const parse = (text: string): Feature | undefined =>
  new Parser(new AstBuilder(IdGenerator.incrementing()), new GherkinClassicTokenMatcher()).parse(text)
    .feature;

/** Each line is a step. A "Then" line is its own expected result. */
function stepsOf(lines: readonly Step[]): CaseStep[] {
  let isOutcome = false;
  return lines.map(({ keyword, keywordType, text, docString, dataTable }) => {
    if (keywordType !== StepKeywordType.CONJUNCTION) isOutcome = keywordType === StepKeywordType.OUTCOME;
    const data =
      docString?.content ??
      dataTable?.rows.map(({ cells }) => cells.map(({ value }) => value).join(' | ')).join('\n');
    return { action: keyword + text, ...(data && { data }), expected: isOutcome ? text : '' };
  });
}

function examplesOf({ examples }: Scenario): TestCase['examples'] {
  const rows = examples.flatMap(({ tableHeader, tableBody }) =>
    tableBody.map(({ cells }) =>
      Object.fromEntries(cells.map(({ value }, at) => [tableHeader?.cells[at]?.value ?? '', value])),
    ),
  );
  return rows.length > 0 ? rows : undefined;
}

function casesIn(
  group: Feature | Rule,
  outer: { sections: string[]; tags: string[]; backgrounds: Background[] },
): TestCase[] {
  const tagsOf = ({ tags }: Feature | Rule | Scenario): string[] => tags.map(({ name }) => name.slice(1));
  const children: readonly { background?: Background; scenario?: Scenario; rule?: Rule }[] = group.children;
  const inner = {
    sections: [...outer.sections, group.name].filter(Boolean),
    tags: [...outer.tags, ...tagsOf(group)],
    backgrounds: [...outer.backgrounds, ...children.flatMap(({ background }) => background ?? [])],
  };
  return children.flatMap(({ scenario, rule }) => {
    if (!scenario) return rule ? casesIn(rule, inner) : [];
    const [idTag, plain, named] =
      tagsOf(scenario)
        .map((tag) => ID_TAG.exec(tag))
        .find(Boolean) ?? [];
    return {
      id: plain ?? named ?? '',
      title: scenario.name || `The scenario on line ${scenario.location.line}`,
      section: inner.sections.join(' > ') || undefined,
      description: scenario.description.replace(/^ +/gm, '') || undefined,
      tags: [...new Set([...inner.tags, ...tagsOf(scenario)])].filter((tag) => tag !== idTag),
      steps: [...inner.backgrounds, scenario].flatMap(({ steps }) => stepsOf(steps)),
      examples: examplesOf(scenario),
    };
  });
}

export function casesOfFeature(text: string, name: string): TestCase[] {
  try {
    const feature = parse(text);
    return feature ? casesIn(feature, { sections: [], tags: [], backgrounds: [] }) : [];
  } catch (error) {
    const [, line, found = ''] = /\((\d+):\d+\): (?:expected:.*, got )?(.*)/.exec(messageOf(error)) ?? [];
    throw newError.INVALID_TABLE(
      `${name} is not valid Gherkin${line ? ` on line ${line}` : ''}: ${shorten(oneLine(found), 200)}.`,
      'Correct that line. A file begins with "Feature:".',
    );
  }
}

/** The steps of one scenario in a cell. Undefined if the cell is not Gherkin. */
export function scenarioInCell(text: string): Pick<TestCase, 'steps' | 'examples'> | undefined {
  const hasTitle = /^\s*Scenario( Outline)?:/m.test(text);
  try {
    const feature = parse(
      /^\s*Feature:/m.test(text) ? text : `Feature:\n${hasTitle ? '' : 'Scenario:\n'}${text}`,
    );
    const [only, ...others] = feature ? casesIn(feature, { sections: [], tags: [], backgrounds: [] }) : [];
    return only?.steps.length && others.length === 0 && !only.description
      ? { steps: only.steps, examples: only.examples }
      : undefined;
  } catch {
    return undefined;
  }
}
