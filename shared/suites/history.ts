import { z } from 'zod';
import { type BuildRuns, isFailure, isPass, type Verdict, verdictsOf, worstVerdict } from './builds';
import { statuses } from './suite';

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
      results: z.array(
        z
          .object({ status: z.enum(statuses), seconds: z.number().optional(), run: z.string().optional() })
          .nullable(),
      ),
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
    for (const verdicts of verdictsOf(build).values())
      for (const verdict of verdicts) {
        const own = tests.get(verdict.result.test) ?? [];
        (own[at] ??= []).push(verdict);
        tests.set(verdict.result.test, own);
      }
  });
  const cellOf = (verdicts: Verdict[] | undefined): History['tests'][number]['results'][number] => {
    if (!verdicts) return null;
    const { status, result } = worstVerdict(verdicts);
    let [passes, seconds] = [0, 0];
    for (const { results } of verdicts)
      for (const each of results)
        if (each.outcome === 'passed') [passes, seconds] = [passes + 1, seconds + each.seconds];
    return { status, seconds: passes > 0 ? seconds / passes : undefined, run: result.id };
  };
  return {
    app,
    apps: [...new Set(all.map(({ build }) => build.app))],
    builds: builds.map(({ build }) => build.name),
    tests: [...tests].map(([test, own]) => {
      const { name = test, caseId } = own.at(-1)?.[0]?.result ?? {};
      const judged = own.filter((verdicts) =>
        verdicts.some(({ status }) => isPass(status) || isFailure(status)),
      );
      const flaky = judged.filter((verdicts) => verdicts.some(({ isFlaky }) => isFlaky));
      return {
        test,
        name,
        caseId,
        results: builds.map((_, at) => cellOf(own[at])),
        flakeRate: flaky.length / (judged.length || 1),
      };
    }),
  };
}

/** A history in a few values for each test, because tens of thousands of objects take a second to reach the window. */
export const overviewSchema = historySchema.extend({
  tests: z.array(
    historySchema.shape.tests.element.omit({ results: true }).extend({
      /** A digit for each build: the position of its status in `statuses`. */
      statuses: z.string(),
      /** Of the builds in which it passed, with commas. */
      seconds: z.string(),
    }),
  ),
});
export type Overview = z.infer<typeof overviewSchema>;

export const overviewOf = (history: History): Overview => ({
  ...history,
  tests: history.tests.map(({ results, ...test }) => ({
    ...test,
    statuses: results.map((cell) => statuses.indexOf(cell?.status ?? 'not-run')).join(''),
    seconds: results
      .map((cell) => cell?.seconds?.toFixed(1))
      .filter(Boolean)
      .join(),
  })),
});

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const formatSeconds = (seconds?: number): string =>
  seconds === undefined ? '' : `${seconds.toFixed(1)} s`;
