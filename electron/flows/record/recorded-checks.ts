import type { Selector } from '#shared/flows/selector';
import { compact, type Line } from '#shared/flows/yaml-writer';
import type { EventOf } from '#shared/runs/events';
import { subjectsOf } from '#shared/screen/checks';
import type { Element, Screen } from '#shared/screen/model';
import { asPattern } from '#shared/selectors/literals';
import { matchesOf } from '#shared/selectors/match';
import { selectorFor, withFacts } from '#shared/selectors/selector-generator';
import { escapeRegExp } from '#shared/text';

const facts = {
  on: { checked: true },
  off: { checked: false },
  enabled: { enabled: true },
  disabled: { enabled: false },
  selected: { selected: true },
  focused: { focused: true },
};

/** Our checks look for whole words within a label, and Maestro's for the whole label. */
function within(phrase: string): string {
  const edge = (character = ''): string => (/\w/.test(character) ? '\\b' : '');
  return `.*${edge(phrase[0])}${escapeRegExp(phrase)}${edge(phrase.at(-1))}.*`;
}

export type CheckLine = Line & { subject?: Element; selector?: Selector };

/** A run's check as a flow's command. */
export function checkLine(
  { check, index }: Pick<EventOf<'checked'>, 'check' | 'index'>,
  screen: Screen,
): CheckLine {
  const { text, is } = check;
  if (is === 'in front') return { command: 'assertInFront', value: screen.app };
  if (is === 'not visible') return { command: 'assertNotVisible', value: within(text) };
  const subject: Element | undefined =
    index === undefined ? subjectsOf(check, screen)[0] : screen.elements[index - 1];
  const named = subject && selectorFor(subject, screen);
  const assertion = (selector: Selector): CheckLine => ({
    command: 'assertVisible',
    value: compact(selector),
    subject,
    selector,
  });
  if (is === 'visible') {
    // The check is about the text, so an id cannot replace it.
    const byWords = [asPattern(text), within(text)].find(
      (pattern) => matchesOf({ text: pattern }, screen).length > 0,
    );
    return assertion(byWords === undefined ? (named ?? { text: within(text) }) : { text: byWords });
  }
  // Of a switch, "enabled" and "selected" mean that it is on.
  const toggled =
    is === 'focused' ? undefined : subject?.state.find((state) => state === 'on' || state === 'off');
  const state = toggled && !(is === 'disabled' && subject?.state.includes('disabled')) ? toggled : is;
  return assertion(withFacts(named ?? { text: asPattern(text) }, facts[state], screen));
}
