import path from 'node:path';
import { automationOf } from '#shared/cases/manual-step';
import type { FlowDiagnostic } from '#shared/flows/reports';
import type { FolderEntry, Listing } from '#shared/methods/flows';
import { relativePath } from '../../flows/edit/references';
import { flowFilesIn, isChosen, pathsIn, selectFiles } from '../../flows/parse/discovery';
import { type Flow, isStepOf, revisionOfFlow, stepsIn } from '../../flows/parse/flow';
import { readFlowText } from '../../flows/parse/flow-file';
import { isFile } from '../../flows/parse/paths';
import { FlowReader } from '../../flows/parse/reader';
import { FlowSyntaxError } from '../../flows/parse/source';
import { configFileOf, configOf, CONFIGS, parseConfig } from '../../flows/parse/suite-config';
import type { Services } from '../services';
import { isWithin } from './folder';

/** The errors and warnings of a test or a config.yaml, as it is being edited. */
export async function diagnosticsOf(file: string, text: string): Promise<FlowDiagnostic[]> {
  if (!CONFIGS.includes(path.basename(file))) {
    const reader = new FlowReader(new Map([[file, text]]));
    await reader.read(file);
    return reader.faults;
  }
  try {
    parseConfig(file, text);
    return [];
  } catch (error) {
    if (error instanceof FlowSyntaxError) return [error.fault];
    throw error;
  }
}

/** Null if there is no such file. */
export const textOnDisk = async (file: string): Promise<string | null> =>
  (await isFile(file)) ? readFlowText(file) : null;

/** The folders that contain tests, and the empty ones, which are waiting for some. */
async function foldersIn(folder: string, tests: string[]): Promise<string[]> {
  const ancestorsOf = (files: string[]): Set<string> => {
    const found = new Set<string>();
    for (const file of files)
      for (let at = path.dirname(file); at.length > folder.length && !found.has(at); at = path.dirname(at))
        found.add(at);
    return found;
  };
  const filled = ancestorsOf(await pathsIn(folder));
  const empty = (await pathsIn(folder, { onlyDirectories: true })).filter(
    (each) => each !== folder && !filled.has(each),
  );
  return [...new Set([...ancestorsOf([...tests, ...empty]), ...empty])];
}

function automationOfFlow(flow: Flow): FolderEntry['automation'] {
  const manual = stepsIn(flow).filter((step) => isStepOf(step, 'manual'));
  const automated = manual.filter(({ source, node }) => automationOf(source.valueOf(node)) === 'full');
  return manual.length > 0 ? { steps: manual.length, automated: automated.length } : undefined;
}

/** The tests of a folder, with what Run all does with each. */
export async function listFolder({ drafts, tests }: Services, folder: string): Promise<Listing> {
  const [all, edited, { results }] = await Promise.all([flowFilesIn(folder), drafts.all(), tests.read()]);
  const configFile = await configFileOf(folder);
  const config = await configOf(folder).catch(() => undefined);
  const selection = selectFiles(all, folder, config ?? {});
  const [named, excluded] = [new Set(selection.files), new Set(selection.excluded)];
  const entries = new Map<string, FolderEntry>();
  const add = (file: string, kind: FolderEntry['kind'], more?: Partial<FolderEntry>): unknown =>
    entries.set(file, {
      path: file,
      shown: relativePath(folder, file),
      kind,
      name: kind === 'test' ? path.parse(file).name : path.basename(file),
      tags: [],
      errors: 0,
      usedBy: [],
      ...more,
    });

  const uses: [subflow: string, name: string][] = [];
  for (const file of all) {
    const reader = new FlowReader();
    const flow = await reader.read(file);
    const last = results[file];
    add(file, 'test', {
      ...(flow && { name: flow.name, tags: flow.tags }),
      errors: reader.errors.length,
      automation: flow && automationOfFlow(flow),
      excluded: excluded.has(file)
        ? 'pattern'
        : !named.has(file)
          ? 'folder'
          : isChosen({ flow }, config ?? {})
            ? undefined
            : 'tags',
      last: last && {
        ...last,
        isOutdated: last.revision !== (flow && reader.errors.length === 0 ? revisionOfFlow(flow) : undefined),
      },
    });
    for (const { subflow } of flow ? stepsIn(flow) : [])
      if (flow && subflow) uses.push([subflow.source.file, flow.name]);
  }
  for (const [subflow, name] of uses) {
    const { usedBy } = entries.get(subflow) ?? {};
    if (usedBy && !usedBy.includes(name)) usedBy.push(name);
  }
  if (configFile !== undefined) add(configFile, 'config', { errors: config ? 0 : 1 });
  for (const [file, { saved }] of edited) {
    if (!isWithin(folder, file)) continue;
    // A draft is listed even if its file is gone, so that it can still be saved.
    const disk = await textOnDisk(file).catch(() => '');
    const draft = disk === null ? 'missing' : disk === saved ? 'edited' : 'changed';
    add(file, 'test', { ...entries.get(file), draft });
  }
  for (const each of await foldersIn(folder, [...entries.keys()])) add(each, 'folder');
  return { folder, entries: [...entries.values()] };
}
