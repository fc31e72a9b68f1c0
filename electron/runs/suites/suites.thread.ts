import { readdir, stat } from 'node:fs/promises';
import { errorInfoOf } from '#shared/errors';
import { type BuildRuns, buildsOf } from '#shared/suites/builds';
import { foldSuite } from '#shared/suites/fold';
import { historyOf, overviewOf } from '#shared/suites/history';
import { releaseOf } from '#shared/suites/release';
import {
  type Suite,
  type SuiteSummary,
  suiteSummarySchema,
  type UnreadableSuite,
} from '#shared/suites/suite';
import { unlessMissing } from '../../system/files';
import { expose } from '../../system/thread';
import { readSuiteLog, suiteFile } from './suite-log';

/** By file. A suite run's file only grows, so its size and time show a change. */
const cache = new Map<string, { stamp: string; suite: Suite }>();

async function readAll(root: string): Promise<{ suites: Suite[]; unreadable: UnreadableSuite[] }> {
  const [suites, unreadable]: [Suite[], UnreadableSuite[]] = [[], []];
  for (const name of (await unlessMissing(readdir(root))) ?? []) {
    const [, id] = /^(\w[\w-]*)\.jsonl$/.exec(name) ?? [];
    if (id === undefined) continue;
    try {
      const file = suiteFile(root, id);
      const { size, mtimeMs } = await stat(file);
      const [known, stamp] = [cache.get(file), `${size} ${mtimeMs}`];
      const suite = known?.stamp === stamp ? known.suite : { ...foldSuite(await readSuiteLog(root, id)), id };
      cache.set(file, { stamp, suite });
      suites.push(suite);
    } catch (error) {
      unreadable.push({ id, problem: errorInfoOf(error) });
    }
  }
  return { suites: suites.sort((a, b) => b.startedAt.localeCompare(a.startedAt)), unreadable };
}

const builds = async (root: string): Promise<BuildRuns[]> => buildsOf((await readAll(root)).suites);

export const jobs = expose({
  read: async (root: string, id: string, isLive: boolean) => foldSuite(await readSuiteLog(root, id), isLive),
  list: async (root: string) => {
    const { suites, unreadable } = await readAll(root);
    return { suites: suites.map((suite): SuiteSummary => suiteSummarySchema.parse(suite)), unreadable };
  },
  builds: async (root: string) => (await builds(root)).map(({ build }) => build),
  overview: async (root: string, app?: string) => overviewOf(historyOf(await builds(root), app)),
  history: async (root: string, app?: string, only?: string) => {
    const history = historyOf(await builds(root), app);
    return { ...history, tests: history.tests.filter(({ test }) => test === (only ?? test)) };
  },
  release: async (
    root: string,
    ...rest: [Parameters<typeof releaseOf>[1], Parameters<typeof releaseOf>[2]]
  ) => releaseOf(await builds(root), ...rest),
});
