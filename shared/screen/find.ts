import { holds, type Point } from '../geometry';
import { comparable, containsPhrase } from '../text';
import { descendantsOf, type Element, isControl, isToggle, type Screen, shortId } from './model';

type Matcher = (element: Element, wanted: string) => boolean;

const same = (text: string | undefined, wanted: string): boolean =>
  text !== undefined && comparable(text) === wanted;

// Flutter merges a title and its subtitle into one label, a line each.
const linesOf = ({ texts }: Element): string[] => texts.flatMap((text) => [text, ...text.split('\n')]);

/** From the closest kind of match to the loosest. */
const matchers: Matcher[] = [
  (element, wanted) =>
    same(element.label, wanted) ||
    linesOf(element).some((line) => same(line, wanted)) ||
    ((element.role === 'field' || isToggle(element)) && same(element.caption, wanted)),
  ({ texts: [title = ''] }, wanted) => containsPhrase(title, wanted),
  ({ label }, wanted) => containsPhrase(label, wanted),
];

interface TextSearch {
  among?: (element: Element) => boolean;
  /** Leave out matches that are only in a row's summary line. */
  titlesOnly?: boolean;
}

/** The equally good best matches for some words. Controls rank above plain text, and a row above its own parts. */
export function findByText(screen: Screen, text: string, { among, titlesOnly }: TextSearch = {}): Element[] {
  const wanted = comparable(text);
  const pool = among ? screen.elements.filter(among) : screen.elements;
  for (const matches of titlesOnly ? matchers.slice(0, 2) : matchers) {
    const found = pool.filter((element) => wanted !== '' && matches(element, wanted));
    if (found.length === 0) continue;
    const best = found.some(isControl) ? found.filter(isControl) : found;
    const parts = descendantsOf(best, screen);
    return best.filter((element) => !parts.has(element));
  }
  return [];
}

export function findById({ elements }: Screen, id: string): Element[] {
  return elements.filter((element) => element.id === id || shortId(element.id) === id);
}

/** What a touch at this point lands on: the topmost control, else the topmost element. */
export function elementAt({ elements }: Screen, point: Point): Element | undefined {
  const under = elements.filter(({ bounds }) => holds(bounds, point));
  const control = under.findLast(({ touchable }) => touchable);
  // A page that is clickable as a whole says less about the touch than the text under the finger.
  return control?.label
    ? control
    : (under.findLast(({ index }) => index >= (control?.index ?? 0)) ?? control);
}

export const focusedField = ({ elements }: Screen): Element | undefined =>
  elements.find(({ role, state }) => role === 'field' && state.includes('focused'));

/** Whether a view that is no text field has the focus and may take keys, as a row of boxes for a PIN does. */
export const takesKeys = ({ elements, nodes }: Screen): boolean =>
  elements.some(
    ({ state, node }) =>
      state.includes('focused') && /\.View(Group)?$|Pin|Otp|Code/.test(nodes[node]?.className ?? ''),
  );
