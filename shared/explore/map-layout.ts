import type { Point } from '../geometry';
import type { Exploration } from './exploration';

export const CARD = { width: 216, height: 124 };
const GAP = { x: 64, y: 16 };
const MARGIN = 16;

export interface Arrow {
  from: number;
  to: number;
  words: string;
  /** An SVG path. */
  d: string;
  /** Whether it is on a shortest way from the start. The others are drawn more lightly. */
  isMain: boolean;
}

export interface MapLayout {
  width: number;
  height: number;
  /** The top left corner of each screen's card, by its id. */
  places: Point[];
  arrows: Arrow[];
}

/** The screen from which each screen is first reached, and the screens that have none. */
function treeOf({ screens, transitions }: Exploration): { roots: number[]; children: number[][] } {
  const next = screens.map((): number[] => []);
  for (const { from, to } of transitions) next[from]?.push(to);
  const [roots, children, reached] = [[] as number[], screens.map((): number[] => []), new Set<number>()];
  for (const { id } of screens) {
    if (reached.has(id)) continue;
    roots.push(id);
    reached.add(id);
    const waiting = [id];
    for (const from of waiting) {
      for (const to of next[from] ?? []) {
        if (reached.has(to)) continue;
        reached.add(to);
        children[from]?.push(to);
        waiting.push(to);
      }
    }
  }
  return { roots, children };
}

/** A tree from left to right, with one column for each distance from the start. */
export function layOut(exploration: Exploration): MapLayout {
  const { roots, children } = treeOf(exploration);
  const places: Point[] = [];
  const waiting = roots.map((id) => ({ id, depth: 0 })).reverse();
  let [rows, columns] = [0, 0];
  for (let each; (each = waiting.pop());) {
    const { id, depth } = each;
    places[id] = { x: MARGIN + depth * (CARD.width + GAP.x), y: MARGIN + rows * (CARD.height + GAP.y) };
    columns = Math.max(columns, depth + 1);
    const own = children[id] ?? [];
    if (own.length === 0) rows++;
    waiting.push(...own.map((child) => ({ id: child, depth: depth + 1 })).reverse());
  }
  const arrows = exploration.transitions.flatMap(({ from, to, words }) => {
    const [start, end] = [places[from], places[to]];
    if (!start || !end) return [];
    return { from, to, words, d: curve(start, end), isMain: children[from]?.includes(to) === true };
  });
  const [width, height] = [columns * (CARD.width + GAP.x), rows * (CARD.height + GAP.y)];
  return { width: width + MARGIN, height: height + MARGIN, places, arrows };
}

/** Forward arrows join the middles of two cards. The others run lower, so that the two directions stay apart. */
function curve(from: Point, to: Point): string {
  const [leavesRight, entersLeft] = [to.x >= from.x, to.x > from.x];
  const drop = CARD.height * (entersLeft ? 0.5 : 0.8);
  const [x1, x2] = [from.x + (leavesRight ? CARD.width : 0), to.x + (entersLeft ? 0 : CARD.width)];
  const [bend1, bend2] = [(GAP.x * (leavesRight ? 2 : -2)) / 3, (GAP.x * (entersLeft ? -2 : 2)) / 3];
  const [y1, y2] = [from.y + drop, to.y + drop];
  return `M${x1},${y1} C${Math.round(x1 + bend1)},${y1} ${Math.round(x2 + bend2)},${y2} ${x2},${y2}`;
}
