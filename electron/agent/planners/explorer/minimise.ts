import type { TakenStep, View } from './map-model';
import { waysFrom } from './choose-move';
import { keyOfStep } from './steps';

/** Each replay starts the app again, so a crash that depends on chance must not take the whole night. */
const MAX_REPLAYS = 80;
const MAX_DETOUR_STEPS = 6;

/** Replays steps from a clean start, and says whether the same crash came. With `isLate`, it waits longer for it. */
export type Replay = (steps: TakenStep[], isLate: boolean) => Promise<boolean>;

const keyOf = ({ from, step }: TakenStep): string => `${from.screen.id} ${keyOfStep(step)}`;

/** Puts the shortest known way before each step, so that any choice of steps can be replayed. */
function connected(steps: TakenStep[], root: View): TakenStep[] {
  let at = root;
  return steps.flatMap((taken) => {
    const { step, from, to } = taken;
    const fits = (view: View): boolean =>
      view === from ||
      (view.screen === from.screen && 'control' in step && view.families.has(step.control.family));
    const way = fits(at) ? [] : ([...waysFrom(at)].find(([view]) => fits(view))?.[1]() ?? []);
    at = to;
    return [...way, taken];
  });
}

/** Removes halves, then quarters and so on down to single items, while `holds` stays true. The last item stays. */
async function reduce<Item>(
  given: Item[],
  holds: (items: Item[]) => Promise<boolean>,
  firstSize = given.length - 1,
): Promise<Item[]> {
  let items = given;
  for (let size = firstSize; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let at = 0; at < items.length - 1;) {
      const rest = [...items.slice(0, at), ...items.slice(Math.min(at + size, items.length - 1))];
      if (await holds(rest)) items = rest;
      else at += size;
    }
  }
  return items;
}

/** Steps that open a page and come back, or that rotate and rotate back, can only be removed together. */
async function removeDetours(
  steps: TakenStep[],
  holds: (steps: TakenStep[]) => Promise<boolean>,
): Promise<TakenStep[]> {
  for (let size = 2; size <= MAX_DETOUR_STEPS; size++) {
    for (let at = 0; at + size < steps.length; at++) {
      if (steps[at]?.from.screen !== steps[at + size]?.from.screen) continue;
      const rest = [...steps.slice(0, at), ...steps.slice(at + size)];
      if (await holds(rest)) return removeDetours(await reduce(rest, holds, 1), holds);
    }
  }
  return steps;
}

export interface Minimised {
  steps: TakenStep[];
  /** The steps that matter, without the ways between them. */
  essential: TakenStep[];
  /** False if the limit of replays was reached first. */
  isComplete: boolean;
  /** Set if the crash comes some seconds after the last step. */
  isLate: boolean;
}

/** The fewest steps of a walk that still crash. Undefined if even the whole walk does not. */
export async function minimise(
  walk: TakenStep[],
  root: View | undefined,
  replay: Replay,
  isLate = false,
): Promise<Minimised | undefined> {
  const results = new Map<string, boolean>();
  let isComplete = true;
  const crashes = async (steps: TakenStep[]): Promise<boolean> => {
    const key = steps.map(({ step }) => keyOfStep(step)).join();
    if (!results.has(key) && (isComplete = results.size < MAX_REPLAYS))
      results.set(key, await replay(steps, isLate));
    return results.get(key) === true;
  };
  const [last] = walk.slice(-1);
  if (!last || !root)
    return (await crashes(walk)) ? { steps: walk, essential: walk, isComplete, isLate } : undefined;
  const crashesConnected = (steps: TakenStep[]): Promise<boolean> => crashes(connected(steps, root));
  // Most crashes need only the last step, or the last steps on their screen. Others need an earlier change.
  const lastVisit = walk.slice(walk.findLastIndex(({ from }) => from.screen !== last.from.screen) + 1);
  const changes = walk.filter(({ step, hadEffect }) => hadEffect && !['back', 'scroll'].includes(step.kind));
  const distinct = (steps: TakenStep[]): TakenStep[] => {
    const earlier = steps.filter((each) => each !== last);
    return [
      ...earlier.filter((each, at) => !earlier.slice(at + 1).some((later) => keyOf(later) === keyOf(each))),
      last,
    ];
  };
  let essential: TakenStep[] | undefined;
  for (const guess of [[last], distinct(lastVisit), distinct(changes), walk])
    essential ??= (await crashesConnected(guess)) ? await reduce(guess, crashesConnected) : undefined;
  if (!essential && !(await crashes(walk))) return undefined;
  const reduced = await (essential ? reduce(connected(essential, root), crashes, 1) : reduce(walk, crashes));
  const steps = await removeDetours(reduced, crashes);
  // A crash may come some time after its cause, so the last steps may only have filled that time.
  let { length } = steps;
  while (length > 0 && (await replay(steps.slice(0, length - 1), true))) length--;
  const earlier = length < steps.length && (await minimise(steps.slice(0, length), root, replay, true));
  return earlier || { steps, essential: essential ?? steps, isComplete, isLate };
}

/** For when the map has grown. A way that was found since may also do what the first essential steps did. */
export async function minimiseAgain(
  earlier: Minimised,
  root: View,
  replay: Replay,
): Promise<Minimised | undefined> {
  const candidates = earlier.essential
    .map((_, first) => connected(earlier.essential.slice(first), root))
    .filter(({ length }) => length < earlier.steps.length)
    .sort((a, b) => a.length - b.length);
  for (const steps of candidates) if (await replay(steps, earlier.isLate)) return { ...earlier, steps };
  return undefined;
}
