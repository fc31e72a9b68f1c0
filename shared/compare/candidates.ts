import type { ListedRun } from '../runs/summary';
import { comparable } from '../text';

interface RunToCompare {
  run: ListedRun;
  /** What it has in common with the run that it would be compared with. */
  bond?: 'Same series' | 'Same goal' | 'Same app';
}

const BONDS = ['Same series', 'Same goal', 'Same app', undefined];

const wentWell = ({ outcome }: ListedRun): boolean => outcome === 'passed' || outcome === 'unverified';

/** The runs to compare one with, the most useful first: related ones, of those the good ones, of those the latest. */
export function candidatesFor(id: string, runs: ListedRun[]): RunToCompare[] {
  const own = runs.find((run) => run.id === id);
  const goal = own && comparable(own.goal);
  const bondOf = (run: ListedRun): RunToCompare['bond'] => {
    if (!own) return undefined;
    if ((run.series ?? run.id) === (own.series ?? id)) return 'Same series';
    if (comparable(run.goal) === goal) return 'Same goal';
    return run.apps.some((app) => own.apps.includes(app)) ? 'Same app' : undefined;
  };
  // A good run of the same goal says more than another bad one of the same series.
  const rank = ({ run, bond }: RunToCompare): number =>
    BONDS.indexOf(bond) + (wentWell(run) ? 0 : 1.5) + (bond === 'Same app' ? 1 : bond ? 0 : 3);
  return runs
    .filter((run) => run.id !== id && !run.unreadable)
    .map((run) => ({ run, bond: bondOf(run) }))
    .sort((a, b) => rank(a) - rank(b) || b.run.startedAt.localeCompare(a.run.startedAt));
}
