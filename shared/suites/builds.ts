import { z } from 'zod';
import { formatApp } from '../runs/evidence';
import { DEFAULT_CONDITION } from './conditions';
import { type Build, buildSchema, type Status, statuses, statusOf, type Suite, type SuiteResult, worstStatus } from './suite';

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
    if (own.sha256 !== undefined && (own.version ?? own.build) !== undefined) installed.set(versionOf(own), own.name);
    const name = (own.name === formatApp(own) ? installed.get(versionOf(own)) : undefined) ?? own.name;
    const runs = builds.get(name) ?? { build: { ...own, firstAt: suite.startedAt, suites: [] }, suites: [] };
    runs.build.app ||= own.app;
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
  /** The devices on which it had to run, and whether it has passed or failed there. */
  devices: Map<string, Status>;
  /** Whether the same test has both passed and failed. */
  isFlaky: boolean;
  results: SuiteResult[];
}

export const isFailure = (status?: Status): boolean => status === 'failed' || status === 'crashed';
export const isPass = (status?: Status): boolean => status === 'passed' || status === 'flaky';

/** The latest pass or failure counts, but a crash always does. A failure of an earlier text of the test is no sign of flakiness. */
function verdictOf(results: SuiteResult[]): Pick<Verdict, 'status' | 'result' | 'isFlaky'> | undefined {
  const judged = results.filter(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  const result = judged.find((each) => statusOf(each) === 'crashed') ?? judged.at(-1) ?? results.at(-1);
  if (!result) return undefined;
  const isFlaky = judged.some(({ revision, outcome, flaky }) => revision === result.revision && (flaky ?? outcome !== result.outcome));
  return { status: isFlaky && result.outcome === 'passed' ? 'flaky' : statusOf(result), result, isFlaky };
}

/** By test, row and condition. A pass on one device does not take away a failure on another that had to run it. */
export function verdictsOf({ suites }: BuildRuns): Map<string, Verdict> {
  const grouped = new Map<string, Map<string, SuiteResult[]>>();
  for (const { results, eachDevice } of suites)
    for (const result of results) {
      const key = `${result.test}\n${result.row ?? ''}\n${result.condition?.replace(DEFAULT_CONDITION, '') ?? ''}`;
      const byDevice = grouped.get(key) ?? new Map<string, SuiteResult[]>();
      // Running it again on that device alone counts for that device.
      const device = eachDevice || byDevice.has(result.device ?? '') ? (result.device ?? '') : '';
      grouped.set(key, byDevice.set(device, [...(byDevice.get(device) ?? []), result]));
    }
  const verdicts = new Map<string, Verdict>();
  for (const [key, byDevice] of grouped) {
    const all = [...byDevice].flatMap(([device, results]) => {
      const verdict = verdictOf(results);
      return verdict ? { device, ...verdict } : [];
    });
    const status = worstStatus(all.map((each) => each.status));
    const worst = all.find((each) => each.status === status);
    if (worst)
      verdicts.set(key, {
        status,
        result: worst.result,
        devices: new Map(all.filter(({ device }) => device !== '').map((each) => [each.device, each.status])),
        isFlaky: all.some(({ isFlaky }) => isFlaky),
        results: [...byDevice.values()].flat(),
      });
  }
  return verdicts;
}

export const historySchema = z.object({
  app: z.string(),
  apps: z.array(z.string()),
  /** The oldest first. */
  builds: z.array(z.string()),
  tests: z.array(
    z.object({
      test: z.string(),
      name: z.string(),
      caseId: z.string().optional(),
      /** One for each build. `seconds` is the mean of its passes. */
      results: z.array(z.object({ status: z.enum(statuses), seconds: z.number().optional(), run: z.string().optional() }).nullable()),
      /** The share of the builds with a pass or a failure in which it had both. */
      flakeRate: z.number(),
    }),
  ),
});
export type History = z.infer<typeof historySchema>;

export const MAX_HISTORY_BUILDS = 100;

/** Each test's results in the latest builds of one app. By default, that is the app that was tested last. */
export function historyOf(all: BuildRuns[], app = all.at(-1)?.build.app ?? ''): History {
  const builds = all.filter(({ build }) => build.app === app).slice(-MAX_HISTORY_BUILDS);
  const tests = new Map<string, Verdict[][]>();
  builds.forEach((build, at) => {
    for (const verdict of verdictsOf(build).values()) {
      const own = tests.get(verdict.result.test) ?? [];
      (own[at] ??= []).push(verdict);
      tests.set(verdict.result.test, own);
    }
  });
  const cellOf = (verdicts: Verdict[] | undefined): History['tests'][number]['results'][number] => {
    if (!verdicts) return null;
    const status = worstStatus(verdicts.map((each) => each.status));
    const passes = verdicts.flatMap(({ results }) => results).filter(({ outcome }) => outcome === 'passed');
    const seconds = passes.length > 0 ? passes.reduce((sum, each) => sum + each.seconds, 0) / passes.length : undefined;
    return { status, seconds, run: verdicts.find((each) => each.status === status)?.result.id };
  };
  return {
    app,
    apps: [...new Set(all.map(({ build }) => build.app))],
    builds: builds.map(({ build }) => build.name),
    tests: [...tests].map(([test, own]) => {
      const { name = test, caseId } = own.at(-1)?.[0]?.result ?? {};
      const judged = own.filter((verdicts) => verdicts.some(({ status }) => isPass(status) || isFailure(status)));
      const flaky = judged.filter((verdicts) => verdicts.some(({ isFlaky }) => isFlaky));
      return { test, name, caseId, results: builds.map((_, at) => cellOf(own[at])), flakeRate: flaky.length / (judged.length || 1) };
    }),
  };
}
