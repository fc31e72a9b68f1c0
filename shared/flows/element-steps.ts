import { centreOf } from '../geometry';
import { checkOf } from '../screen/checks';
import { type Element, keyboardCovers, type Screen } from '../screen/model';
import { fingerprintOf, formatFingerprint } from '../selectors/fingerprint';
import { asLiteral, asPattern } from '../selectors/literals';
import { elementOf, matchesOf } from '../selectors/match';
import { namesOf, pointOf, selectorFor, withFacts } from '../selectors/selector-generator';
import type { Selector } from './selector';
import { compact, type Line } from './yaml-writer';

export const BY_POINT = 'FRAGILE: by position, because no selector matches this';
const WAIT_TIMEOUT_MS = 30_000;

/** A tap on a switch means the state that it leads to, which the last replay may have left behind. */
function flipped(element: Element, screen: Screen): unknown {
  const { check, index } = checkOf(element, screen);
  const toggle = screen.elements[index - 1];
  const isFlipped =
    toggle &&
    (toggle === element || !toggle.touchable) &&
    toggle.role !== 'radio' &&
    (check.is === 'on' || check.is === 'off');
  const selector = isFlipped && selectorFor(toggle, screen);
  return selector ? compact(withFacts(selector, { checked: check.is === 'off' }, screen)) : undefined;
}

/** A tap, a double tap or a long press on an element. */
export function touchLine(
  command: string,
  selector: Selector & { repeat?: number },
  element: Element,
  screen: Screen,
): Line {
  const isPlainTap = command === 'tapOn' && selector.repeat === undefined && !selector.optional;
  return {
    command,
    value: compact(selector),
    comment: formatFingerprint(fingerprintOf(element, screen)),
    unless: isPlainTap ? flipped(element, screen) : undefined,
  };
}

export const scrollTo = (selector: Selector, direction = 'down'): Line => ({
  command: 'scrollUntilVisible',
  value: { element: compact(selector), ...(direction !== 'down' && { direction: direction.toUpperCase() }) },
});

/** Erases what a field contains. Nothing is needed if it is empty. */
export function eraseLines({ value = '' }: Element): Line[] {
  return value === '' ? [] : [{ command: 'eraseText', value: value.length > 50 ? value.length : undefined }];
}

/** The text that an assertion about this element begins with. A password has none. */
export const shownText = (element: Element): string =>
  element.state.includes('password') ? '' : element.value || (namesOf(element)[0] ?? '');

/** The text may be in a node inside the element, as a row's title is. */
function withText(selector: Selector, text: string, element: Element, screen: Screen): Selector {
  const forms = (pattern: string): Selector[] => [
    withFacts(selector, { text: pattern }, screen),
    { text: pattern, childOf: selector },
  ];
  const now = forms(asPattern(shownText(element)));
  const fitting = now.findIndex((form) =>
    matchesOf(form, screen).some((node) => elementOf(node, screen) === element),
  );
  return forms(asPattern(text))[fitting] ?? { text: asPattern(text) };
}

export type ElementChoice =
  | { kind: 'tap' | 'assertVisible' | 'assertState' | 'waitFor' }
  | { kind: 'type' | 'assertText'; text: string; pressesEnter?: boolean };

/** The steps for what a person chose to do with an element. Without a selector, it is touched at its position. */
export function choiceLines(
  choice: ElementChoice,
  selector: Selector | undefined,
  element: Element,
  screen: Screen,
): Line[] {
  const tap: Line[] = [
    ...(keyboardCovers(screen, centreOf(element.bounds)) ? [{ command: 'hideKeyboard' }] : []),
    selector
      ? touchLine('tapOn', selector, element, screen)
      : { command: 'tapOn', value: { point: pointOf(element, screen) }, comment: BY_POINT },
  ];
  if (choice.kind === 'tap') return tap;
  if (choice.kind === 'type')
    return [
      ...tap,
      ...eraseLines(element),
      { command: 'inputText', value: asLiteral(choice.text) },
      ...(choice.pressesEnter ? [{ command: 'pressKey', value: 'Enter' }] : []),
    ];
  if (!selector) return [];
  const comment = selector.text === undefined ? formatFingerprint(fingerprintOf(element, screen)) : undefined;
  switch (choice.kind) {
    case 'assertVisible':
      return [{ command: 'assertVisible', value: compact(selector), comment }];
    case 'assertState':
      return [
        {
          command: 'assertVisible',
          value: compact(withFacts(selector, { checked: element.state.includes('on') }, screen)),
          comment,
        },
      ];
    case 'assertText':
      return [{ command: 'assertVisible', value: compact(withText(selector, choice.text, element, screen)) }];
    case 'waitFor':
      return [
        {
          command: 'extendedWaitUntil',
          value: { visible: compact(selector), timeout: WAIT_TIMEOUT_MS },
          comment,
        },
      ];
  }
}
