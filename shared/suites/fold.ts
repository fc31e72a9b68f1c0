import { worstOf } from '../flows/results';
import { formatApp } from '../runs/evidence';
import {
  type Build,
  countStatuses,
  type Planned,
  statusOf,
  type Suite,
  type SuiteHeader,
  type SuiteLog,
  type SuiteResult,
  type Try,
} from './suite';

/** Whether a try says nothing yet about its test, so that a resume makes another. */
export const isUnfinished = ({ outcome, id, error }: Pick<Try, 'outcome' | 'id' | 'error'>): boolean =>
  outcome === 'stopped' || (id === undefined && error?.code !== 'INVALID_FLOW');

export const needsTester = ({ error }: Pick<Try, 'error'>): boolean =>
  error?.code === 'NO_TESTER' || error?.code === 'STEP_BLOCKED';

/** A crash always counts. A pass after a failure is flaky, and nothing else takes a failure away. */
export function resultOf(planned: Planned, tries: Try[]): SuiteResult {
  const last = tries.findLast((each) => !isUnfinished(each)) ?? tries.at(-1);
  if (!last) return { ...planned, outcome: 'stopped', reason: 'Not run.', seconds: 0 };
  const chosen =
    tries.find((each) => statusOf(each) === 'crashed') ??
    (last.outcome === 'passed' ? last : (tries.findLast(({ outcome }) => outcome === 'failed') ?? last));
  // A history has tens of thousands of these, and spreading two objects is ten times slower.
  const result: SuiteResult = Object.assign({}, planned, chosen, { device: chosen.device ?? planned.device });
  const others = tries.filter(
    (each) => each !== chosen && each.id !== undefined && each.outcome !== 'stopped',
  );
  if (others.length > 0)
    result.tries = others.map(({ id = '', outcome, reason }) => ({ id, outcome, reason }));
  if (chosen.outcome === 'passed' && others.some((each) => ['failed', 'error'].includes(statusOf(each))))
    result.flaky = true;
  return result;
}

function commonest(values: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The build that was installed, or else the version that the devices report for the app that most tests use. */
export function buildOf(
  { installed, options, startedAt }: Pick<SuiteHeader, 'installed' | 'options' | 'startedAt'>,
  results: Pick<SuiteResult, 'app' | 'simulated'>[],
): Build {
  const described = results.map(({ app }) => app).filter((app) => app !== undefined);
  const app = installed?.app ?? commonest(described.map((each) => each.app)) ?? '';
  const reported = installed?.app === undefined ? described.filter((each) => each.app === app) : [installed];
  const [version, build] = (['version', 'build'] as const).map(
    // Devices with different versions together are no single build, and get a name of their own.
    (key) =>
      [...new Set(reported.map((each) => each[key]))].filter(Boolean).sort().join(' and ') || undefined,
  );
  const isIdentified = (version ?? build ?? installed) !== undefined;
  const name = [
    formatApp({ app, version, build }) || installed?.files[0] || 'Unknown app',
    installed && `#${installed.sha256.slice(0, 7)}`,
    !isIdentified && `on ${startedAt.slice(0, 10)}`,
  ];
  return {
    ...installed,
    name: options.build ?? name.filter(Boolean).join(' '),
    app,
    version,
    build,
    simulated: results.some(({ simulated }) => simulated),
  };
}

export function foldSuite({ header, tries }: SuiteLog, isLive = false): Suite {
  const { id, startedAt, options, planned, skipped, mergedFrom } = header;
  const bySlot = planned.map((): Try[] => []);
  for (const each of tries) bySlot[each.slot]?.push(each);
  const results = planned.map((each, slot) => resultOf(each, bySlot[slot] ?? []));
  return {
    id,
    startedAt,
    state: isLive ? 'running' : results.some(isUnfinished) ? 'incomplete' : 'finished',
    outcome: worstOf(results),
    counts: countStatuses(results.map(statusOf)),
    build: buildOf(header, results),
    paths: options.paths,
    devices: [...new Set([...options.devices, ...results.map(({ device }) => device)])].filter(
      (device) => device !== undefined,
    ),
    eachDevice: options.eachDevice === true,
    mergedFrom,
    results,
    skipped,
  };
}
