import { z } from 'zod';
import { containsPhrase, quoted } from '../text';
import { findByText } from './find';
import { type Element, type ElementState, isToggle, type Screen, shortId } from './model';

export const checkSchema = z.object({
  text: z.string(),
  is: z.enum([
    'visible',
    'not visible',
    'on',
    'off',
    'enabled',
    'disabled',
    'selected',
    'focused',
    'in front',
  ]),
});
export type Check = z.infer<typeof checkSchema>;

interface CheckResult {
  held: boolean;
  /** What the screen showed, as a sentence. */
  found: string;
}

export const formatCheck = ({ text, is }: Check): string => `Check that ${quoted(text)} is ${is}`;

/** What there is to check of an element as it is: the state of its toggle, else what it shows. */
export function checkOf(element: Element, { elements }: Screen): { check: Check; index: number } {
  const toggle = [
    element,
    ...elements.filter(({ parent }) => parent === element.index && element.touchable),
  ].find(isToggle);
  const { index, texts, value, caption, id, state } = toggle ?? element;
  const shown = state.includes('password') ? undefined : value;
  const text =
    shown || (texts.find((each) => each !== value) ?? caption ?? (shortId(id) || `element ${index}`));
  return {
    check: {
      text,
      is: state.find((flag) => flag === 'on' || flag === 'off' || flag === 'disabled') ?? 'visible',
    },
    index,
  };
}

/** The elements that a check is about. */
export function subjectsOf({ text, is }: Check, screen: Screen): Element[] {
  if (is === 'visible' || is === 'not visible') {
    return screen.elements.filter(({ label }) => containsPhrase(label, text));
  }
  const toggles = findByText(screen, text, { among: isToggle, titlesOnly: true });
  if (is === 'on' || is === 'off') return toggles;
  const best = findByText(screen, text);
  // A row represents its own toggle.
  const ofBest = toggles.filter((toggle) => best.some(({ index }) => index === toggle.parent));
  return ofBest.length > 0 ? ofBest : best;
}

export function evaluateCheck(check: Check, screen: Screen): CheckResult {
  const { is } = check;
  const name = quoted(check.text);
  if (is === 'in front') {
    // A common name matches the last part of a package.
    const [app, wanted] = [screen.app.toLowerCase(), check.text.toLowerCase().replace(/\s/g, '')];
    return {
      held: app === wanted || app.endsWith(`.${wanted}`),
      found: `${screen.app || 'No app'} is in front.`,
    };
  }
  const subjects = subjectsOf(check, screen);
  const [subject] = subjects;
  if (is === 'visible' || is === 'not visible') {
    const found = `${name} is ${subject ? '' : 'not '}on the screen.`;
    return { held: (subject !== undefined) === (is === 'visible'), found };
  }
  if (!subject) {
    return {
      held: false,
      found: `No ${is === 'on' || is === 'off' ? 'switch' : 'element'} matches ${name}.`,
    };
  }
  if (subjects.length > 1) return { held: false, found: `${name} matches ${subjects.length} elements.` };
  const has = (state: ElementState): boolean => subject.state.includes(state);
  // People say "enabled" and "selected" of a switch that is on, so one that is off must not pass for either.
  const enabled = !has('disabled') && !has('off');
  const held = {
    on: has('on'),
    off: has('off'),
    enabled,
    disabled: !enabled,
    selected: has('selected') || has('on'),
    focused: has('focused'),
  }[is];
  const opposite = {
    on: 'off',
    off: 'on',
    enabled: 'disabled',
    disabled: 'enabled',
    selected: 'not selected',
    focused: 'not focused',
  };
  return { held, found: `${name} is ${held ? is : opposite[is]}.` };
}
