import { z } from 'zod';
import { formatCrash } from '../runs/evidence';
import { count } from '../text';
import type { Exploration, MappedScreen } from './exploration';
import { mostAlike } from './structure';

/** A screen that shares this much with an earlier one has changed, and is not new. */
const SAME_BUT_CHANGED = 0.5;

export const changesSchema = z.object({
  /** The earlier build, or the id of the earlier exploration if builds have no name. */
  since: z.string(),
  newScreens: z.array(z.int()),
  changedScreens: z.array(z.int()),
  /** The titles of earlier screens that were not reached now. */
  missingScreens: z.array(z.string()),
  newCrashes: z.array(z.string()),
  missingCrashes: z.array(z.string()),
});
export type Changes = z.infer<typeof changesSchema>;

export const coverageSchema = z.object({ tests: z.int(), unvisited: z.array(z.int()) });
/** How many tests of the app have a saved run, and the screens that none of them visits. */
export type Coverage = z.infer<typeof coverageSchema>;

export interface Comparisons {
  changes?: Changes;
  coverage?: Coverage;
}

const counterpartIn = (
  screens: MappedScreen[],
  screen: MappedScreen,
  least?: number,
): MappedScreen | undefined =>
  screen.structures.map((structure) => mostAlike(structure, screens, least)).find(Boolean);

export function changesSince(earlier: Exploration, now: Exploration): Changes {
  const gone = new Set(earlier.screens.filter((screen) => !counterpartIn(now.screens, screen, 1)));
  const [newScreens, changedScreens]: [number[], number[]] = [[], []];
  for (const screen of now.screens.filter((each) => !counterpartIn(earlier.screens, each, 1))) {
    const was =
      counterpartIn([...gone], screen, SAME_BUT_CHANGED) ??
      [...gone].find(({ title }) => title === screen.title);
    (was && gone.delete(was) ? changedScreens : newScreens).push(screen.id);
  }
  const onlyIn = ({ crashes }: Exploration, other: Exploration): Exploration['crashes'] =>
    crashes.filter(({ signature }) => !other.crashes.some((each) => each.signature === signature));
  return {
    since: earlier.build ?? `exploration ${earlier.id}`,
    newScreens,
    changedScreens,
    missingScreens: [...gone].map(({ title }) => title),
    newCrashes: onlyIn(now, earlier).map(({ signature }) => signature),
    missingCrashes: onlyIn(earlier, now).map(({ crash }) => formatCrash(crash)),
  };
}

/** An exploration may miss a screen or a crash that is still there, so these do not say "removed" or "fixed". */
export function formatChanges(changes: Changes): string[] {
  const { since, newScreens, changedScreens, missingScreens, missingCrashes } = changes;
  return [
    `Since ${since}: ${count(newScreens.length, 'new screen')}, ${changedScreens.length} changed.`,
    ...(missingScreens.length > 0 ? [`Not reached this time: ${missingScreens.join(', ')}.`] : []),
    ...missingCrashes.map((crash) => `Not seen this time: ${crash}`),
  ];
}

export const formatCoverage = ({ tests, unvisited }: Coverage, screens: number): string =>
  tests === 0
    ? 'No test of this app has a saved run, so it is not known which screens the tests visit.'
    : `The latest runs of ${count(tests, 'test')} visit ${screens - unvisited.length} of ${count(screens, 'screen')}.`;
