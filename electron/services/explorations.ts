import path from 'node:path';
import { newError } from '#shared/errors';
import { changesSince, type Changes, type Coverage } from '#shared/explore/changes';
import type { Exploration } from '#shared/explore/exploration';
import { mostAlike, structureOf, type Structure } from '#shared/explore/structure';
import { lruCache } from '#shared/lru';
import type { Params } from '#shared/contract';
import { withMovedReferences, withName } from '../flows/edit/references';
import { fileNamed, readFlowText } from '../flows/parse/flow-file';
import { isFile } from '../flows/parse/paths';
import { exploredTest } from '../flows/record/explored-test';
import { explorationHtml } from '../runs/reports/exploration-html';
import type { Services } from './services';
import { createTest } from './tests/creating';
import { findFolder } from './tests/folder';

const MAX_TEST_RUNS = 1000;

/** By the name of a tree's file, which is the hash of its content. */
const structures = lruCache<Structure>(2000);

/** Compares with the latest finished exploration of another build of the app. A site's builds may have no name. */
export async function changesOf({ explorations }: Services, now: Exploration): Promise<Changes | undefined> {
  const earlier = (await explorations.list()).explorations.find(
    ({ app, build, startedAt, screens, isRunning }) =>
      app === now.start.app &&
      startedAt < now.startedAt &&
      screens > 0 &&
      !isRunning &&
      (build === undefined || build !== now.build),
  );
  return earlier && changesSince(await explorations.read(earlier.id), now);
}

/** From the screens that the latest saved run of each test has seen. */
export async function coverageOf({ runs }: Services, { start, screens }: Exploration): Promise<Coverage> {
  const app = start.isSite ? new URL(start.app).host : start.app;
  const listed = (await runs.list()).filter(
    ({ suite, apps, outcome }) => suite !== undefined && outcome !== null && apps.includes(app),
  );
  const [files, trees, unvisited] = [new Set<string>(), new Set<string>(), new Set(screens)];
  for (const { id } of listed.slice(0, MAX_TEST_RUNS)) {
    const { events = [] } = (await runs.read(id).catch(() => undefined)) ?? {};
    const file = events[0]?.type === 'run_started' ? events[0].file : undefined;
    const seen = events.flatMap((event) => (event.type === 'observed' ? event.frame.tree : []));
    if (file === undefined || files.has(file) || seen.length === 0 || !(await isFile(file))) continue;
    files.add(file);
    // The first screen is what an earlier test has left.
    for (const tree of seen.slice(1)) {
      if (trees.has(tree)) continue;
      trees.add(tree);
      const structure = await structures(tree, async () =>
        structureOf((await runs.frame(id, { tree })).screen),
      ).catch(() => undefined);
      const screen = structure && mostAlike(structure, screens);
      if (screen) unvisited.delete(screen);
    }
  }
  return { tests: files.size, unvisited: [...unvisited].map(({ id }) => id) };
}

export interface Analysis {
  changes?: Changes;
  coverage: Coverage;
}

export const analysisOf = async (services: Services, exploration: Exploration): Promise<Analysis> => ({
  changes: await changesOf(services, exploration),
  coverage: await coverageOf(services, exploration),
});

/** `exploration` must be masked. */
export async function reportOfExploration(
  { explorations }: Services,
  exploration: Exploration,
  analysis: Analysis,
): Promise<string> {
  const images: (Uint8Array | undefined)[] = [];
  for (const { id } of exploration.screens)
    images.push(await explorations.image(exploration.id, id).catch(() => undefined));
  return explorationHtml(exploration, images, analysis, await explorations.isRunning(exploration.id));
}

/** Returns the new file, which is in the open folder of tests. */
export async function saveExploredTest(
  services: Services,
  { exploration, of, name }: Params<'explorations.saveTest'>,
): Promise<string> {
  const { start, screens, crashes } = await services.explorations.read(exploration);
  const folder = await findFolder(services);
  const screen = 'screen' in of ? screens[of.screen] : undefined;
  if (screen)
    return createTest(
      services,
      folder,
      name,
      exploredTest(start, folder, { name }, [...screen.path, { yaml: screen.assertion }]),
    );
  const file = 'crash' in of ? crashes.find(({ signature }) => signature === of.crash)?.flow : undefined;
  if (file === undefined) throw newError.USAGE('The exploration has no such screen or crash.');
  const [text, copy] = [await readFlowText(file), fileNamed(folder, name)];
  const moved = withMovedReferences(text, path.resolve(file), (each) => each, copy) ?? text;
  return createTest(services, folder, name, withName(moved, copy, name));
}
