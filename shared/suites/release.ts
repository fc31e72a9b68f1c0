import { z } from 'zod';
import { type BugLink, linkFor } from '../bugs';
import { newError } from '../errors';
import { revisionOf } from '../flows/line-statuses';
import { titleOfResult } from '../flows/results';
import { containsPhrase, quoted } from '../text';
import {
  type BuildRuns,
  isFailure,
  isPass,
  listedBuildSchema,
  type Verdict,
  verdictsOf,
  worstVerdict,
} from './builds';
import { causeOf, groupByCause, signatureOf } from './causes';
import {
  countStatuses,
  formatCounts,
  statusCountsSchema,
  statuses,
  statusOf,
  type SuiteResult,
} from './suite';

export const groupNames = {
  newFailures: 'New failures',
  stillFailing: 'Still failing',
  notRun: 'Not run',
  flaky: 'Flaky',
  fixed: 'Fixed',
};
export type Group = keyof typeof groupNames;
export const groups = Object.keys(groupNames) as Group[];

export const decisionNames = { approved: 'Approved', rejected: 'Rejected' };

export const decisionSchema = z.object({
  name: z.string().trim().min(1, 'must not be empty').max(200),
  decision: z.enum(['approved', 'rejected']),
  comment: z.string().max(5000),
});
export type Decision = z.infer<typeof decisionSchema>;

/** `revision` and `counts` are those of the release when it was signed. */
export const signOffSchema = decisionSchema.extend({
  build: z.string(),
  at: z.string(),
  revision: z.int(),
  counts: statusCountsSchema,
});
export type SignOff = z.infer<typeof signOffSchema>;

const itemSchema = z.object({
  title: z.string(),
  caseId: z.string().optional(),
  status: z.enum(statuses),
  detail: z.string(),
  run: z.string().optional(),
  /** The address of the bug that was filed for this failure. */
  bug: z.string().optional(),
});
export type ReleaseItem = z.infer<typeof itemSchema>;

export const releaseSchema = z.object({
  build: listedBuildSchema,
  /** The build that it is compared with. */
  previous: z.string().optional(),
  counts: statusCountsSchema,
  /** Changes when a test's status does. */
  revision: z.int(),
  newCrashes: z.array(itemSchema),
  ...(Object.fromEntries(groups.map((group) => [group, z.array(itemSchema)])) as Record<
    Group,
    z.ZodArray<typeof itemSchema>
  >),
  /** The latest last. */
  signOffs: z.array(signOffSchema),
});
export type Release = z.infer<typeof releaseSchema>;

/** By its whole name, or by a part that only one build has. Without a name, the latest. */
export function findBuild(builds: BuildRuns[], name?: string): BuildRuns {
  const exact = name === undefined ? builds.at(-1) : builds.find(({ build }) => build.name === name);
  const [found, other] = exact
    ? [exact]
    : builds.filter(({ build }) => containsPhrase(build.name, name ?? ''));
  if (found && !other) return found;
  throw newError.SUITE_NOT_FOUND(
    name === undefined
      ? 'No build has been tested yet.'
      : `${other ? 'Several builds match' : 'No build matches'} ${quoted(name)}.`,
    'List the builds with "tapwarden releases list".',
  );
}

/** A failure is fixed only if the test has passed on every device that had to run it and failed. */
function placeOf(current: Verdict[] | undefined, earlier: Verdict[] = []): [Group, string] | undefined {
  const failures = earlier.filter(({ status }) => isFailure(status));
  const failedBefore = failures.length > 0 ? ' It failed in the build before.' : '';
  if (!current) return ['notRun', `It was not run on this build.${failedBefore}`];
  const now = worstVerdict(current);
  if (isFailure(now.status)) return [failedBefore ? 'stillFailing' : 'newFailures', causeOf(now.result)];
  if (!isPass(now.status)) return ['notRun', causeOf(now.result) + failedBefore];
  const passedOn = current
    .flatMap(({ results }) => results)
    .flatMap(({ outcome, device }) => (outcome === 'passed' ? device : []));
  const missing = failures.flatMap(({ device }) =>
    device === undefined || passedOn.includes(device) ? [] : device,
  );
  if (missing.length > 0)
    return ['notRun', `It was not run on ${missing.join(', ')}, where it failed in the build before.`];
  if (now.status === 'flaky') return ['flaky', 'It both failed and passed on this build.'];
  return failures[0] && ['fixed', `Before: ${causeOf(failures[0].result)}`];
}

/** Compares a build with another. By default, that is the build of the same app that was first tested before it. */
export function releaseOf(
  builds: BuildRuns[],
  choice: { build?: string; against?: string },
  { signOffs, links }: { signOffs: SignOff[]; links: BugLink[] },
): Release {
  const current = findBuild(builds, choice.build);
  const { build } = current;
  const previous =
    choice.against === undefined
      ? builds.slice(0, builds.indexOf(current)).findLast((each) => each.build.app === build.app)
      : findBuild(builds, choice.against);
  const [now, before] = [verdictsOf(current), previous ? verdictsOf(previous) : new Map<string, Verdict[]>()];
  const lists: Record<Group, ReleaseItem[]> = {
    newFailures: [],
    stillFailing: [],
    notRun: [],
    flaky: [],
    fixed: [],
  };
  const found = [...new Map([...before, ...now])].map(([key, verdicts]) => {
    const { result, device, status: own } = worstVerdict(verdicts);
    const [group, detail = ''] = placeOf(now.get(key), before.get(key)) ?? [];
    const status = !now.has(key) || (group === 'notRun' && isPass(own)) ? 'not-run' : own;
    const title = titleOfResult(result) + (device && isFailure(status) ? ` on ${device}` : '');
    const bug = isFailure(status) ? linkFor(links, result)?.url : undefined;
    if (group)
      lists[group].push({
        title,
        caseId: result.caseId,
        status,
        detail,
        run: now.has(key) ? result.id : undefined,
        bug,
      });
    return status;
  });
  const crashesOf = (runs?: BuildRuns): SuiteResult[] =>
    (runs?.suites ?? []).flatMap(({ results }) => results).filter((each) => statusOf(each) === 'crashed');
  const known = new Set(crashesOf(previous).map(signatureOf));
  return {
    build,
    previous: previous?.build.name,
    counts: countStatuses(found),
    revision: revisionOf(
      JSON.stringify([...now].map(([key, verdicts]) => [key, worstVerdict(verdicts).status])),
    ),
    newCrashes: groupByCause(crashesOf(current).filter((each) => !known.has(signatureOf(each)))).map(
      ({ cause, results }) => ({
        title: cause,
        status: 'crashed',
        detail: `In ${[...new Set(results.map(({ name }) => name))].join(', ')}`,
        run: results[0]?.id,
        bug: results[0] && linkFor(links, results[0])?.url,
      }),
    ),
    ...lists,
    signOffs: signOffs.filter((each) => each.build === build.name),
  };
}

export const sectionsOf = (release: Release): [title: string, items: ReleaseItem[]][] => [
  ['New crashes', release.newCrashes],
  ...groups.map((group): [string, ReleaseItem[]] => [groupNames[group], release[group]]),
];

export function formatSignOff({ decision, name, at, revision, counts }: SignOff, release: Release): string {
  const changed =
    revision === release.revision
      ? ''
      : ` The results have changed since. They were: ${formatCounts(counts)}.`;
  return `${decisionNames[decision]} by ${name} on ${at.slice(0, 16).replace('T', ' ')} UTC.${changed}`;
}
