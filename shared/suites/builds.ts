import { z } from 'zod';
import { formatApp } from '../runs/evidence';
import { DEFAULT_CONDITION } from './conditions';
import {
  type Build,
  buildSchema,
  type Status,
  statuses,
  statusOf,
  type Suite,
  type SuiteResult,
} from './suite';

export const listedBuildSchema = buildSchema.extend({ firstAt: z.string(), suites: z.array(z.string()) });
export type ListedBuild = z.infer<typeof listedBuildSchema>;

export interface BuildRuns {
  build: ListedBuild;
  suites: Suite[];
}

/** The builds in the order in which they were first tested. A merged suite run takes the place of its shards. */
export function buildsOf(suites: Suite[]): BuildRuns[] {
  const shards = new Set(suites.flatMap(({ mergedFrom }) => mergedFrom ?? []));
  const builds = new Map<string, BuildRuns>();
  const installed = new Map<string, string>();
  const versionOf = ({ app, version, build }: Build): string => [app, version, build].join('\n');
  for (const suite of [...suites].sort((a, b) => a.startedAt.localeCompare(b.startedAt))) {
    if (shards.has(suite.id) || suite.results.length === 0) continue;
    const own = suite.build;
    // A later suite run that installs nothing finds the build that was installed last with its version.
    if (own.sha256 !== undefined && (own.version ?? own.build) !== undefined)
      installed.set(versionOf(own), own.name);
    const name = (own.name === formatApp(own) ? installed.get(versionOf(own)) : undefined) ?? own.name;
    const runs = builds.get(name) ?? { build: { ...own, firstAt: suite.startedAt, suites: [] }, suites: [] };
    runs.build.app ||= own.app;
    runs.build.simulated ||= own.simulated;
    runs.build.suites.push(suite.id);
    runs.suites.push(suite);
    builds.set(name, runs);
  }
  return [...builds.values()];
}

/** What the results of one test, row and condition say about a build. */
export interface Verdict {
  status: Status;
  /** The result that the status comes from. */
  result: SuiteResult;
  /** Set if it is about one device that had to run the test. */
  device?: string;
  /** Whether the same test has both passed and failed. */
  isFlaky: boolean;
  results: SuiteResult[];
}

export const isFailure = (status?: Status): boolean => status === 'failed' || status === 'crashed';
export const isPass = (status?: Status): boolean => status === 'passed' || status === 'flaky';

/** The latest pass or failure counts, but a crash always does. A failure of an earlier text of the test is no sign of flakiness. */
function addResult(verdict: Verdict, next: SuiteResult): void {
  const isJudged = ({ outcome }: SuiteResult): boolean => outcome === 'passed' || outcome === 'failed';
  verdict.results.push(next);
  if (verdict.status !== 'crashed' && (isJudged(next) || !isJudged(verdict.result))) verdict.result = next;
  const { result } = verdict;
  verdict.isFlaky = verdict.results.some(
    (each) =>
      isJudged(each) && each.revision === result.revision && (each.flaky ?? each.outcome !== result.outcome),
  );
  verdict.status = verdict.isFlaky && result.outcome === 'passed' ? 'flaky' : statusOf(result);
}

/**
 * By test, row and condition. Each device that had to run it has its own verdict, so that a pass on another device
 * does not take its failure away.
 */
export function verdictsOf({ suites }: BuildRuns): Map<string, Verdict[]> {
  const verdicts = new Map<string, Verdict[]>();
  for (const { results, eachDevice } of suites)
    for (const result of results) {
      const { test, row = '', condition = DEFAULT_CONDITION } = result;
      const key = `${test}\n${row}\n${condition}`;
      const own = verdicts.get(key) ?? [];
      // Running it again on that device alone counts for that device.
      const known =
        own.find(({ device }) => device === result.device) ??
        own.find(({ device }) => !eachDevice && device === undefined);
      const verdict = known ?? {
        status: 'not-run',
        result,
        device: eachDevice ? result.device : undefined,
        isFlaky: false,
        results: [],
      };
      addResult(verdict, result);
      if (!known) verdicts.set(key, [...own, verdict]);
    }
  return verdicts;
}

export const worstVerdict = (verdicts: Verdict[]): Verdict =>
  verdicts.reduce((worst, each) =>
    statuses.indexOf(each.status) < statuses.indexOf(worst.status) ? each : worst,
  );
