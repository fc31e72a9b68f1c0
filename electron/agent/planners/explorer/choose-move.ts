import { outcomesOf, type Edge, type Move, type TakenStep, type View } from './map-model';

/** In steps, as all costs here are. */
const REPEAT_COST = 36;
const OTHER_VIEW_COST = 4;
const RESTART_COST = 12;
const SURPRISE_COST = 3;
const KNOWN_ADDRESS_COST = 14;

/** The rows of a list, and a control that many screens have, are worth less each time that they show nothing new. */
function costOf({ move, outcomes }: Edge): number {
  const { steps, penalty, tries, jitter, group, family, route } = move;
  // In another view of its screen the app is in another state, so a button may do something else there.
  const isNewHere = !outcomes && !route && steps.length === 1 && steps[0]?.kind === 'tap';
  const repeats = isNewHere ? Math.min(tries, 3) * OTHER_VIEW_COST : tries * REPEAT_COST;
  const elsewhere = route ? (route.view ? KNOWN_ADDRESS_COST : 0) : 3 * Math.min(family?.misses ?? 0, 4);
  return penalty + repeats + 2 * Math.min(group.misses, 8) + elsewhere + jitter;
}

interface Visit {
  view: View;
  /** The first edge of the way to it. */
  first?: Edge | 'restart';
}

export interface Choice {
  target: Move;
  /** What to do now, on the way to the target. */
  next: Edge | 'restart';
}

/**
 * The move whose own cost, plus the way to it, is lowest. Views are visited in the order of their distance, and the
 * search ends where the distance alone is more than the best cost so far.
 */
export function chooseMove(current: View, root: View): Choice | undefined {
  const byDistance: (Visit[] | undefined)[] = [[{ view: current }]];
  byDistance[RESTART_COST] = [{ view: root, first: 'restart' }];
  const visited = new Set<View>();
  let [best, lowest]: [Choice | undefined, number] = [undefined, Infinity];
  for (let distance = 0; distance < Math.min(byDistance.length, lowest); distance++) {
    for (const { view, first } of byDistance[distance] ?? []) {
      if (visited.has(view)) continue;
      visited.add(view);
      for (const edge of view.edges) {
        const { move, surprises } = edge;
        const to = edge.outcomes ? edge.to : (edge.to ?? move.route?.view);
        if (move.isExcluded) continue;
        const cost = distance + costOf(edge) + (move.isClaimed ? REPEAT_COST : 0);
        if (cost < lowest) [best, lowest] = [{ target: move, next: first ?? edge }, cost];
        if (!to || visited.has(to)) continue;
        const further = distance + move.steps.length + Math.min(surprises, 10) * SURPRISE_COST;
        (byDistance[further] ??= []).push({ view: to, first: first ?? edge });
      }
    }
  }
  return best;
}

/** The fewest steps to each view, by transitions whose result is known. `usable` may leave edges out. */
export function waysFrom(
  start: View,
  usable: (edge: Edge) => boolean = () => true,
): Map<View, () => TakenStep[]> {
  const ways = new Map<View, () => TakenStep[]>();
  const byLength: ({ view: View; way: () => TakenStep[] }[] | undefined)[] = [
    [{ view: start, way: () => [] }],
  ];
  for (const [length, reached = []] of byLength.entries()) {
    for (const { view, way } of reached) {
      if (ways.has(view)) continue;
      ways.set(view, way);
      for (const [to, taken] of view.edges.filter(usable).flatMap(outcomesOf))
        if (!ways.has(to))
          (byLength[length + taken.length] ??= []).push({ view: to, way: () => [...way(), ...taken] });
    }
  }
  return ways;
}
