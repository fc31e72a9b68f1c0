import { descendantsOf, type Element, type Screen } from '#shared/screen/model';
import { mainList } from './target';

/** Positions are rounded to whole pixels. */
const TOLERANCE = 2;

const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= TOLERANCE;

function byLabel({ elements }: Screen): (element: Element) => Element[] {
  const groups = new Map<string, Element[]>();
  for (const element of elements)
    if (!groups.get(element.label)?.push(element)) groups.set(element.label, [element]);
  return ({ label }) => groups.get(label) ?? [];
}

/** The labelled elements that scrolling down by about `expected` pixels has brought into view. An equal text in another row is new. */
export function scrolledIn(before: Screen, after: Screen, expected: number): Element[] {
  const [earlier, now, list] = [byLabel(before), byLabel(after), mainList(after)];
  const inList = descendantsOf(list ? [list] : [], after);
  const labelled = after.elements.filter(({ label }) => label !== '');
  const rows = labelled.filter((element) => inList.has(element));

  // An element at an end of the list is cut off, so only one of its edges moves with the content.
  const movesOf = (element: Element): number[] =>
    earlier(element)
      .filter(({ bounds }) => isNear(bounds[0], element.bounds[0]))
      .flatMap(({ bounds }) => [bounds[1] - element.bounds[1], bounds[3] - element.bounds[3]]);
  const moves = new Map(labelled.map((element) => [element, movesOf(element)]));
  const movedBy = (element: Element, pixels: number): boolean =>
    moves.get(element)?.some((move) => isNear(move, pixels)) === true;
  // A heading may stay in its place while the rows move.
  const stays = (element: Element): boolean =>
    inList.has(element)
      ? earlier(element).length === 1 && now(element).length === 1 && movedBy(element, 0)
      : earlier(element).length > 0;

  /** The texts that were where this distance says, less those that were not. A text that repeats proves little. */
  const fitOf = (distance: number): number =>
    rows.reduce((sum, row) => {
      const weight = 1 / Math.max(earlier(row).length, now(row).length) ** 2;
      if (movedBy(row, distance)) return sum + weight;
      return !stays(row) && row.bounds[3] + distance <= (list?.bounds[3] ?? 0) ? sum - weight : sum;
    }, 0);
  const [best] = [...new Set([expected, ...rows.flatMap(movesOf).filter((move) => move > 0)])]
    .map((distance) => ({ distance, fit: fitOf(distance), error: Math.abs(distance - expected) }))
    .sort((a, b) => b.fit - a.fit || a.error - b.error);

  return labelled.filter((element) => {
    const ref = after.nodes[element.node]?.ref;
    const isSameNode =
      ref !== undefined && earlier(element).some(({ node }) => before.nodes[node]?.ref === ref);
    return !isSameNode && !stays(element) && !movedBy(element, best?.distance ?? expected);
  });
}
