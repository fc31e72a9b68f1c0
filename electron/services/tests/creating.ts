import path from 'node:path';
import type { FileChange } from '#shared/methods/flows';
import { escapeGlob, NEW_CONFIG, withPatterns } from '../../flows/edit/config-edits';
import { relativePath, withMovedReferences, withName } from '../../flows/edit/references';
import { flowFilesIn, selectFiles } from '../../flows/parse/discovery';
import { fileNamed, readFlowText, writeFlowText } from '../../flows/parse/flow-file';
import { configFileOf, configOf } from '../../flows/parse/suite-config';
import type { Services } from '../services';

const SUBFLOWS = 'subflows';

/** Saves a new test under a file name made from its name. A deleted test of that name leaves it no result. */
export async function createTest(
  { tests }: Services,
  folder: string,
  name: string,
  text: string,
  extension?: string,
): Promise<string> {
  const file = fileNamed(folder, name, extension);
  await writeFlowText(file, text);
  await tests.update(({ results }) => ({
    results: Object.fromEntries(Object.entries(results).filter(([each]) => each !== file)),
  }));
  return file;
}

/** The copy has the edits that are not saved yet too. */
export async function duplicateTest(services: Services, file: string, name: string): Promise<FileChange> {
  const text = (await services.drafts.all()).get(file)?.text ?? (await readFlowText(file));
  const { dir, ext } = path.parse(file);
  return {
    path: await createTest(services, dir, name, withName(text, fileNamed(dir, name, ext), name), ext),
    notes: [],
  };
}

export async function createConfig(folder: string): Promise<string> {
  const existing = await configFileOf(folder);
  const file = existing ?? path.join(folder, 'config.yaml');
  if (existing === undefined) await writeFlowText(file, NEW_CONFIG);
  return file;
}

async function addPatterns(folder: string, patterns: string[]): Promise<void> {
  const file = await createConfig(folder);
  const text = await readFlowText(file);
  await writeFlowText(file, withPatterns(text, patterns), text);
}

const patternFor = (folder: string, file: string): string =>
  path.posix.join(escapeGlob(relativePath(folder, path.dirname(file))), '*');

/** Makes Run all run the tests beside this one. The first pattern replaces the default, so that is named too. */
export async function includeFolderOf(folder: string, file: string): Promise<void> {
  const config = await configOf(folder);
  const hasPatterns = config.flows?.some((each) => !each.startsWith('!'));
  const running = hasPatterns ? [] : selectFiles(await flowFilesIn(folder), folder, config).files;
  const patterns = [
    ...(hasPatterns ? [] : ['*']),
    ...[...running, file].map((each) => patternFor(folder, each)),
  ];
  await addPatterns(folder, [...new Set(patterns)]);
}

/** Saves steps of `file` as a sub-flow, which Run all does not run by itself. */
export async function extractSubflow(
  services: Services,
  folder: string,
  { file, name, text }: { file: string; name: string; text: string },
): Promise<FileChange & { reference: string }> {
  const own = path.dirname(file);
  const home = path.basename(own) === SUBFLOWS ? own : path.join(own, SUBFLOWS);
  const config = await configOf(folder);
  const steps = withMovedReferences(text, file, (each) => each, fileNamed(home, name)) ?? text;
  const created = await createTest(services, home, name, steps);
  const { files, excluded } = selectFiles(await flowFilesIn(folder), folder, config);
  const wouldRun = files.includes(created) && !excluded.includes(created);
  if (wouldRun) await addPatterns(folder, [`!${escapeGlob(relativePath(folder, created))}`]);
  return {
    path: created,
    reference: relativePath(own, created),
    notes: wouldRun
      ? ['config.yaml now excludes the sub-flow, so that Run all does not run it by itself.']
      : [],
  };
}
