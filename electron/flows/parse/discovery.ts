import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { newError } from '#shared/errors';
import type { FlowDiagnostic } from '#shared/flows/reports';
import type { FlowResult } from '#shared/flows/results';
import { fromJavaGlob } from '#shared/selectors/java-patterns';
import type { Skipped } from '#shared/suites/suite';
import { quoted } from '#shared/text';
import { type Flow, stepsIn } from './flow';
import { readFlowText } from './flow-file';
import { formatDiagnostic, shownPath } from './paths';
import { FlowReader } from './reader';
import { type Config, configOf, CONFIGS, isConfig, readConfig } from './suite-config';

const MAX_FOLDER_DEPTH = 8;
const MAX_FLOWS = 20_000;

/** Flows that run one after another on one device. Most are a single flow. */
export interface Job {
  flows: Flow[];
  stopsOnFailure?: boolean;
}

export const formatSkipped = ({ file, reason }: Skipped): string => `${shownPath(file)}: skipped. ${reason}`;

export interface Choice {
  includeTags?: string[];
  excludeTags?: string[];
  /** A file in place of each folder's `config.yaml`. */
  config?: string;
}

export interface Plan {
  jobs: Job[];
  /** The selected flows that cannot be read, each with its first error. The other flows still run. */
  broken: (FlowResult & { caseId?: string })[];
  /** The files that look like flows, and that nothing runs. */
  skipped: Skipped[];
  /** Of the chosen flows, warnings too. */
  faults: FlowDiagnostic[];
  notes: string[];
}

/** A file as it was read. It has a flow unless its header is broken. */
interface Entry {
  file: string;
  name: string;
  flow?: Flow;
  reader: FlowReader;
}

/** The files under a folder, or its folders. Hidden ones and `node_modules` are left out. */
export async function pathsIn(folder: string, { onlyDirectories = false } = {}): Promise<string[]> {
  const found = await glob('**', {
    cwd: folder,
    absolute: true,
    deep: MAX_FOLDER_DEPTH,
    ignore: ['**/node_modules'],
    expandDirectories: false,
    followSymbolicLinks: true,
    onlyDirectories,
  });
  return found.map((each) => path.resolve(each));
}

/** Every file under a folder that may be a flow, in a fixed order. A JSON file is one only if it has goals. */
export async function flowFilesIn(folder: string): Promise<string[]> {
  const files = (await pathsIn(folder)).filter(
    (file) => /\.(ya?ml|json)$/i.test(file) && !CONFIGS.includes(path.basename(file)),
  );
  if (files.length > MAX_FLOWS)
    throw newError.USAGE(
      `${folder} contains more than ${MAX_FLOWS} YAML and JSON files.`,
      'Name the folder that contains the flows.',
    );
  const flows: string[] = [];
  for (const file of files.sort()) {
    const isFlow = /\.json$/i.test(file)
      ? /"steps"[^]*"goal"/.test(await readFlowText(file).catch(() => ''))
      : !(await isConfig(file));
    if (isFlow) flows.push(file);
  }
  return flows;
}

/** As in Maestro, flows in the folders below a flow are treated as its sub-flows. */
function topmost(files: string[]): string[] {
  const folders = [...new Set(files.map((file) => path.dirname(file) + path.sep))];
  return files.filter((file) => !folders.some((folder) => path.dirname(file).startsWith(folder)));
}

function matching(files: string[], folder: string, globs: string[]): string[] {
  const patterns = globs.map(fromJavaGlob);
  return files.filter((file) =>
    patterns.some((each) => each.test(path.relative(folder, file).replaceAll(path.sep, '/'))),
  );
}

/** The files that a folder's configuration names, and those that it excludes again with `!`. */
export function selectFiles(
  all: string[],
  folder: string,
  { flows }: Config,
): { files: string[]; excluded: string[] } {
  const wanted = (flows ?? []).filter((each) => !each.startsWith('!'));
  const unwanted = (flows ?? []).flatMap((each) => (each.startsWith('!') ? each.slice(1) : []));
  return {
    files: wanted.length > 0 ? matching(all, folder, wanted) : topmost(all),
    excluded: matching(all, folder, unwanted),
  };
}

/** The tags of the command line and of the configuration are combined. A flow whose tags cannot be read is selected. */
export function isChosen({ flow }: Pick<Entry, 'flow'>, ...choices: (Choice | Config)[]): boolean {
  const included = choices.flatMap(({ includeTags }) => includeTags ?? []);
  const excluded = choices.flatMap(({ excludeTags }) => excludeTags ?? []);
  const hasOneOf = (tags: string[]): boolean => tags.some((tag) => flow?.tags.includes(tag));
  return !flow || ((included.length === 0 || hasOneOf(included)) && !hasOneOf(excluded));
}

async function read(file: string, suiteFolder?: string, unsaved?: Map<string, string>): Promise<Entry> {
  // Each has its own reader, so that its errors are its own.
  const reader = new FlowReader(unsaved);
  const flow = await reader.read(file);
  return { file, name: flow?.name ?? path.parse(file).name, flow: flow && { ...flow, suiteFolder }, reader };
}

function notRun({ file, name, flow }: Entry, why: string): Plan['broken'][number] {
  const error = newError.INVALID_FLOW(why).problem;
  return {
    file,
    name,
    caseId: flow?.case?.id,
    attempt: 1,
    outcome: 'error',
    reason: `Not run. ${why}`,
    seconds: 0,
    error,
  };
}

/** `unsaved` has text that is used in place of a file's content. */
export async function planSuite(
  paths: string[],
  choice: Choice = {},
  unsaved?: Map<string, string>,
): Promise<Plan> {
  const plan: Plan = { jobs: [], broken: [], skipped: [], faults: [], notes: [] };
  const [found, used, taken] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const named = choice.config === undefined ? undefined : await readConfig(path.resolve(choice.config));
  for (const given of paths.map((each) => path.resolve(each))) {
    const isFolder = (await stat(given).catch(() => undefined))?.isDirectory();
    if (isFolder === undefined)
      throw newError.USAGE(`There is no file or folder ${shownPath(given)}.`, 'Check the path.');
    const config = isFolder ? (named ?? (await configOf(given))) : {};
    const all = isFolder ? await flowFilesIn(given) : [given];
    const { files, excluded } = selectFiles(all, given, config);
    const entries: Entry[] = [];
    for (const file of files)
      if (!excluded.includes(file)) entries.push(await read(file, isFolder ? given : undefined, unsaved));

    for (const file of all) found.add(file);
    for (const file of [...files, ...excluded]) used.add(file);
    for (const { subflow } of entries.flatMap(({ flow }) => (flow ? stepsIn(flow) : [])))
      if (subflow) used.add(subflow.source.file);
    const chosen: Entry[] = [];
    for (const entry of entries.filter((each) => isChosen(each, choice, config))) {
      const identity = await realpath(entry.file).catch(() => entry.file);
      if (!taken.has(identity)) chosen.push(entry);
      taken.add(identity);
    }
    addJobs(plan, chosen, entries, config);
  }
  const reason = 'No flow includes it, and it is in a sub-folder or outside the "flows" of config.yaml.';
  for (const file of found)
    if (!used.has(file)) plan.skipped.push({ file, name: path.parse(file).name, outcome: 'skipped', reason });
  return {
    ...plan,
    faults: [...new Map(plan.faults.map((fault) => [formatDiagnostic(fault), fault])).values()],
  };
}

function addJobs(plan: Plan, chosen: Entry[], all: Entry[], { executionOrder }: Config): void {
  const order = (executionOrder?.flowsOrder ?? []).map((name) => ({
    name,
    entry: all.find((each) => each.name === name || path.parse(each.file).name === name),
  }));
  const ordered = [...new Set(order.flatMap(({ entry }) => (entry && chosen.includes(entry) ? entry : [])))];
  for (const [position, { name, entry }] of order.entries()) {
    const message = `config.yaml orders ${quoted(name)}, and no flow has that name.`;
    // The others would begin without what the first prepares.
    if (!entry && position === 0 && ordered.length > 0) throw newError.INVALID_FLOW(message, 'Nothing ran.');
    if (!entry) plan.notes.push(message);
  }
  const stopsOnFailure = executionOrder?.continueOnFailure === false;
  const blocker = stopsOnFailure ? ordered.find(({ reader }) => reader.errors.length > 0) : undefined;
  const runnable = (entry: Entry): Flow[] => {
    const [error] = entry.reader.errors;
    const isBlocked = blocker && ordered.indexOf(entry) > ordered.indexOf(blocker);
    const why = error
      ? formatDiagnostic(error)
      : isBlocked && `It comes after ${blocker.name}, which cannot be read.`;
    plan.faults.push(...entry.reader.faults);
    if (why) plan.broken.push(notRun(entry, why));
    return entry.flow && !why ? [entry.flow] : [];
  };
  const jobs = [
    { flows: ordered.flatMap(runnable), stopsOnFailure },
    ...chosen.filter((entry) => !ordered.includes(entry)).map((entry) => ({ flows: runnable(entry) })),
  ];
  plan.jobs.push(...jobs.filter(({ flows }) => flows.length > 0));
}
