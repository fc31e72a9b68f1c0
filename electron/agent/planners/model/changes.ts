import { type Element, isToggle, type Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import { quoted } from '#shared/text';

const MAX_NAMED = 5;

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
export function formatPage({ elements }: Screen): string {
  const title = elements.find(({ role, label }) => role === 'text' && label !== '');
  return title ? ` The page is now ${quoted(title.label)}.` : '';
}

/** What differs between two screens, in a few sentences. */
export function formatChanges(before: Screen, after: Screen): string {
  if (before.app !== after.app) return `${after.app} came to the front.`;
  if (before.window !== after.window) return 'Another page or dialog opened.';
  const [earlier, later] = [statesOf(before), statesOf(after)];
  const sentences = [
    ...listed(
      'Now ',
      [...later].flatMap(([name, state]) =>
        earlier.has(name) && earlier.get(name) !== state ? `${name} ${state}` : [],
      ),
    ),
    ...listed(
      'New: ',
      [...later.keys()].filter((name) => !earlier.has(name)),
    ),
    ...listed(
      'Gone: ',
      [...earlier.keys()].filter((name) => !later.has(name)),
    ),
  ];
  return sentences.join(' ') || (after.doubtful ? 'Only the screenshot.' : 'Nothing.');
}
