import { type Element, isToggle, type Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import { quoted } from '#shared/text';

const MAX_NAMED = 5;
const MAX_EDITED = 2;

function listed(heading: string, items: string[]): string[] {
  const more = items.length > MAX_NAMED ? ` and ${items.length - MAX_NAMED} more` : '';
  return items.length > 0 ? [`${heading}${items.slice(0, MAX_NAMED).join(', ')}${more}.`] : [];
}

function formatState(element: Element): string {
  if (element.value !== undefined) return element.value ? `holds ${quoted(element.value)}` : 'is empty';
  const toggle = element.state.includes('on') ? 'is on' : 'is off';
  return isToggle(element) ? toggle : element.state.includes('disabled') ? 'is disabled' : 'is enabled';
}

function statesOf({ elements }: Screen): Map<string, string> {
  const named = elements.filter(({ label, caption }) => label || caption);
  return new Map(named.map((element) => [elementName(element), formatState(element)]));
}

/** On most pages the first text is the title. */
const titleOf = ({ elements }: Screen): string | undefined =>
  elements.find(({ role, label }) => role === 'text' && label !== '')?.label;

export const isSamePage = (one: Screen, other: Screen): boolean =>
  one.app === other.app && titleOf(one) === titleOf(other);

function namesOnlyIn(one: Screen, other: Screen): string[] {
  const others = statesOf(other);
  return [...statesOf(one).keys()].filter((name) => !others.has(name));
}

/**
 * What a step did, for the history, which does not show the screens. `earlier` is how the page that the step led to
 * looked the last time, so that a row that was added or deleted through another page is named too.
 */
export function formatEffect(before: Screen, after: Screen, earlier = after): string {
  const title = before.window !== after.window || !isSamePage(before, after) ? titleOf(after) : undefined;
  const [added, gone] = [namesOnlyIn(after, earlier), namesOnlyIn(earlier, after)];
  // More than a few are the effect of scrolling.
  const isEdit = added.length <= MAX_EDITED && gone.length <= MAX_EDITED;
  return [
    ...(title ? [`The page is now ${quoted(title)}.`] : []),
    ...listed('Now ', changedStates(earlier, after)),
    ...(isEdit ? [...listed('Gone: ', gone), ...listed('New: ', added)] : []),
  ].join(' ');
}

function changedStates(before: Screen, after: Screen): string[] {
  const earlier = statesOf(before);
  return [...statesOf(after)].flatMap(([name, state]) =>
    earlier.has(name) && earlier.get(name) !== state ? `${name} ${state}` : [],
  );
}

/** What differs between two screens, in a few sentences. */
export function formatChanges(before: Screen, after: Screen): string {
  if (before.app !== after.app) return `${after.app} came to the front.`;
  if (before.window !== after.window) return 'Another page or dialog opened.';
  const sentences = [
    ...listed('Now ', changedStates(before, after)),
    ...listed('New: ', namesOnlyIn(after, before)),
    ...listed('Gone: ', namesOnlyIn(before, after)),
  ];
  return sentences.join(' ') || (after.doubtful ? 'Only the screenshot.' : 'Nothing.');
}
