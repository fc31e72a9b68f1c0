import { comparable, containsPhrase } from '../text';
import { outcomeSchema } from './events';
import { isApp, type ListedRun } from './summary';

/** The outcomes, and the states that are told apart within and beside them. */
export const statuses = [...outcomeSchema.options, 'crashed', 'cut-off', 'running', 'unreadable'] as const;
export type RunStatus = (typeof statuses)[number];

export const statusNames: Record<RunStatus, string> = {
  passed: 'Passed',
  unverified: 'Unverified',
  failed: 'Failed',
  crashed: 'Crashed',
  error: 'Error',
  stopped: 'Stopped',
  'cut-off': 'Incomplete',
  running: 'Running',
  unreadable: 'Cannot be opened',
};

export function runStatusOf(
  run: Pick<ListedRun, 'outcome' | 'crashed' | 'cutOff' | 'unreadable'>,
): RunStatus {
  if (run.unreadable) return 'unreadable';
  if (run.cutOff) return 'cut-off';
  return run.outcome === null ? 'running' : run.crashed ? 'crashed' : run.outcome;
}

/** A run must meet every part that is given and not empty. Case never matters. */
export interface RunFilter {
  /** Words that must each occur somewhere in what is listed of it. */
  search?: string;
  /** A part of its goal or title. */
  goal?: string;
  /** The name or the id. */
  device?: string;
  app?: string;
  outcome?: RunStatus;
  tag?: string;
  /** Whole words of the build's name. */
  build?: string;
  /** The id of a suite run. A merged one also needs those of its shards, with commas. */
  suite?: string;
  /** Days of this computer's calendar, as YYYY-MM-DD. Both are included. */
  since?: string;
  until?: string;
}

const MIN_ID_PART = 6;

// Typing in the search box filters thousands of runs at each key.
const searchTexts = new WeakMap<ListedRun, string>();

function searchTextOf(run: ListedRun): string {
  const { title, goal, outcome, reason, device, apps, tags, notes } = run;
  const status = statusNames[runStatusOf(run)];
  const text =
    searchTexts.get(run) ??
    comparable(
      [title, goal, outcome, status, reason, device, ...apps, ...tags, ...Object.values(notes)].join(' '),
    );
  searchTexts.set(run, text);
  return text;
}

/** Ids are full of digits, so only a long part of one matches. The number 7 is not in 17. */
function hasWord(run: ListedRun, word: string): boolean {
  const text = searchTextOf(run);
  const isInId =
    word.length >= MIN_ID_PART &&
    /\D/.test(word) &&
    [run.id, run.deviceId].some((id) => id.toLowerCase().includes(word));
  return (
    isInId || (text.includes(word) && (/\D/.test(word) || new RegExp(`(?<!\\d)${word}(?!\\d)`).test(text)))
  );
}

export function filterRuns(runs: ListedRun[], filter: RunFilter): ListedRun[] {
  const { device, app, outcome, tag, since, until } = filter;
  const words = comparable(filter.search ?? '')
    .split(' ')
    .filter(Boolean);
  const goal = comparable(filter.goal ?? '');
  const among = (names: string[], wanted: string): boolean =>
    names.some((name) => name.toLowerCase() === wanted.toLowerCase());
  return runs.filter(
    (run) =>
      (!outcome ||
        outcome === run.outcome ||
        outcome === runStatusOf(run) ||
        (outcome === 'crashed' && run.crashed)) &&
      (!device || among([run.device, run.deviceId], device)) &&
      (!app || run.apps.some((each) => isApp(each, app))) &&
      (!filter.build || containsPhrase(run.build ?? '', filter.build)) &&
      (!filter.suite || filter.suite.split(',').includes(run.suite ?? '')) &&
      (!tag || among(run.tags, tag)) &&
      (!since || Date.parse(run.startedAt) >= Date.parse(`${since}T00:00`)) &&
      (!until || Date.parse(run.startedAt) <= Date.parse(`${until}T23:59:59.999`)) &&
      (!goal || [run.goal, run.title ?? ''].some((text) => comparable(text).includes(goal))) &&
      words.every((word) => hasWord(run, word)),
  );
}
