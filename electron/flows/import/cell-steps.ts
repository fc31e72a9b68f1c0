import type { CaseStep } from '#shared/cases/case';
import { type NumberedItem, numberedList } from '#shared/numbered-list';

export interface StepCells {
  action: string;
  data: string;
  expected: string;
}

const joined = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join('\n');

export function stepOf({ action, data, expected }: StepCells): CaseStep {
  return { action, ...(!/^(n\/?a|-)?$/i.test(data) && { data }), expected };
}

/** Qase writes each item of a classic case in quotes, with backslash escapes. */
function unquoted(text: string): string {
  const [, inner] = /^"([^]*)"$/.exec(text) ?? [];
  const escapes: Partial<Record<string, string>> = { n: '\n', t: '\t', r: '' };
  return inner?.replace(/\\([^])/g, (_, next: string) => escapes[next] ?? next).trim() ?? text;
}

/** The items of a list with bullets, or else the whole text. */
function bulletItems(text: string): NumberedItem[] {
  const texts = /^[-*•] /.test(text) ? text.split(/^[-*•] +/m).slice(1) : [text];
  return texts.map((each, at) => ({ number: at + 1, text: each.trim() }));
}

/**
 * The steps of a case that has them all in one cell. Expected results and data are paired with them by number.
 * Without numbers, the expected result belongs to the last step, and the data to the first.
 */
export function stepsInCell(cells: StepCells, { isQuoted = false } = {}): CaseStep[] {
  const listOf = (text: string): ReturnType<typeof numberedList> => {
    const { intro, items } = numberedList(text);
    return {
      intro,
      items: items.map((item) => ({ ...item, text: isQuoted ? unquoted(item.text) : item.text })),
    };
  };
  const actions = listOf(cells.action);
  const items = (actions.items.length > 0 ? actions.items : bulletItems(cells.action)).filter(
    ({ text }) => text,
  );
  const [first] = items;
  if (!first) return [];
  // "Steps:" only introduces the list.
  if (actions.items.length > 0 && !/^(test )?steps?:?$/i.test(actions.intro))
    first.text = joined(actions.intro, first.text);
  const steps = items.map(({ text }): StepCells => ({ action: text, data: '', expected: '' }));
  for (const field of ['data', 'expected'] as const) {
    const { intro, items: parts } = listOf(cells[field]);
    const add = (at: number, text: string): void => {
      const step = steps.at(at);
      if (step) step[field] = joined(step[field], text);
    };
    const rest = field === 'data' ? 0 : -1;
    if (items.length === 1 && parts.length > 1) add(0, cells[field]);
    else {
      add(rest, intro);
      for (const [position, { number, text }] of parts.entries()) {
        const at =
          items[position]?.number === number ? position : items.findIndex((item) => item.number === number);
        add(at >= 0 ? at : rest, text);
      }
    }
  }
  return steps.map(stepOf);
}
