import { centreOf } from '#shared/geometry';
import { findByText } from '#shared/screen/find';
import { ancestorsOf, type Element, type Screen } from '#shared/screen/model';
import { containsPhrase } from '#shared/text';
import type { Reference } from './instructions';

/** The elements that a reference could mean on this screen. */
export function locate(
  reference: Reference,
  screen: Screen,
  among?: (element: Element) => boolean,
): Element[] {
  const { label, whole, near, position } = reference;
  const search = (text: string): Element[] => findByText(screen, text, { among, titlesOnly: true });
  let matches = search(whole);
  if (matches.length === 0) matches = search(label);
  if (near !== undefined) matches = matches.filter((match) => isNear(match, near, screen));
  return position === undefined ? matches : [matches.at(position)].filter((match) => match !== undefined);
}

/** In the same row, by the tree or by position. */
function isNear(element: Element, text: string, screen: Screen): boolean {
  const row = [element.caption ?? '', ...ancestorsOf(element, screen).map(({ label }) => label)];
  if (row.some((label) => containsPhrase(label, text))) return true;
  const { y } = centreOf(element.bounds);
  return findByText(screen, text).some(({ bounds: [, top, , bottom] }) => y >= top && y < bottom);
}
