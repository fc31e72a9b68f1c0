import type { BlockContent, Heading, List, Paragraph, PhrasingContent } from 'mdast';
import { toMarkdown } from 'mdast-util-to-markdown';
import { noteKeyOf, wordsOf } from '#shared/runs/fold';
import { count, oneLine, shorten } from '#shared/text';
import { legible, NO_STEPS, type Report } from './report';

// GitHub takes 65,536 characters in an issue.
const [MAX_STACK_LINES, MAX_STACK_LENGTH] = [150, 30_000];

/**
 * Mentions, references, bare links, emoji and maths are found in the text after its escapes have been
 * read, so only code keeps them inert.
 */
const LIVE_WORD = /[@$]|#\d|gh-\d|:\/\/|www\.|:(?!\d\d?:)[\w+-]+:/i;

function phrase(text: string): PhrasingContent[] {
  const parts: { type: 'text' | 'inlineCode'; value: string }[] = [];
  for (const word of oneLine(legible(text)).split(/( )/)) {
    const last = parts.at(-1);
    if (LIVE_WORD.test(word)) parts.push({ type: 'inlineCode', value: word });
    else if (last?.type === 'text') last.value += word;
    else parts.push({ type: 'text', value: word });
  }
  return parts;
}

const paragraph = (text: string): Paragraph => ({ type: 'paragraph', children: phrase(text) });
const heading = (depth: Heading['depth'], text: string): Heading => ({
  type: 'heading',
  depth,
  children: phrase(text),
});

const fact = (name: string, value: string): Paragraph => ({
  type: 'paragraph',
  children: [
    { type: 'strong', children: phrase(`${name}:`) },
    { type: 'text', value: ' ' },
    ...phrase(value),
  ],
});

const list = (ordered: boolean, items: BlockContent[][]): List => ({
  type: 'list',
  ordered,
  spread: false,
  children: items.map((children) => ({ type: 'listItem', spread: false, children })),
});

const quote = (note: string | undefined): BlockContent[] =>
  note
    ? [
        {
          type: 'blockquote',
          children: note
            .split('\n')
            .filter((line) => line.trim())
            .map(paragraph),
        },
      ]
    : [];

const section = (title: string, content: BlockContent[]): BlockContent[] =>
  content.length > 0 ? [heading(2, title), ...content] : [];

function stackBlocks(stack: string): BlockContent[] {
  const lines = legible(stack).trimEnd().split('\n');
  const value = shorten(lines.slice(0, MAX_STACK_LINES).join('\n'), MAX_STACK_LENGTH);
  const more = lines.length - value.split('\n').length;
  return [
    { type: 'code', lang: 'text', value },
    ...(more > 0 ? [paragraph(`The HTML report and the zip have ${count(more, 'more line')}.`)] : []),
  ];
}

export function markdownOf(report: Report): string {
  const { run, title, verdict, steps, expected, actual, rate, environment, notes } = report;
  const listed = new Set(steps.map(({ step }) => String(step)));
  const otherNotes = run.timeline.flatMap((entry) => {
    const key = noteKeyOf(entry) ?? '';
    return notes[key] && !listed.has(key) ? [fact('On the step', wordsOf(entry)), ...quote(notes[key])] : [];
  });
  const instructions = steps.map(({ words, step }) => [paragraph(words), ...quote(notes[step ?? ''])]);
  const children = [
    heading(1, title),
    fact('Outcome', verdict),
    ...(rate ? [fact('Reproduction rate', rate)] : []),
    ...section('Steps to reproduce', [steps.length > 0 ? list(true, instructions) : paragraph(NO_STEPS)]),
    ...section('Expected', expected.map(paragraph)),
    ...section('Actual', actual.map(paragraph)),
    ...section('Environment', [
      list(
        false,
        environment.map(([name, value]) => [fact(name, value)]),
      ),
    ]),
    ...section('Stack', run.crashed ? stackBlocks(run.crashed.crash.stack) : []),
    ...section('Other notes', otherNotes),
  ];
  return toMarkdown(
    { type: 'root', children },
    // GitHub adds strikethrough and tables to CommonMark.
    { bullet: '-', unsafe: ['~', '|'].map((character) => ({ character, inConstruct: 'phrasing' })) },
  );
}
