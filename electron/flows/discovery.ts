import { stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { z } from 'zod';
import { TapwardenError } from '../../shared/errors';
import { flag, listOf, text } from '../../shared/flows/values';
import { count, quoted } from '../../shared/words';
import { type Flow, stepsIn } from './flow';
import { readFlowText } from './flow-file';
import { faultInWords, isFile, shownPath } from './paths';
import type { FlowReader } from './reader';
import { FlowFault, Source } from './source';
import { complaintAbout } from './validation';

const DEEPEST_FOLDER = 8;
const MOST_FLOWS = 5000;
const CONFIGS = ['config.yaml', 'config.yml'];

const names = listOf(text).nullish();
const configSchema = z.object({
  flows: names,
  includeTags: names,
  excludeTags: names,
  executionOrder: z.object({ flowsOrder: names, continueOnFailure: flag }).nullish(),
});
type Config = z.infer<typeof configSchema>;

/** Flows that run one after another on one device. Most are a single flow. */
export interface Job {
  flows: Flow[];
  stopsOnFailure?: boolean;
}

export interface Tags {
  includeTags?: string[] | null;
  excludeTags?: string[] | null;
}

/** Every file under a folder that may be a flow, in a fixed order. A JSON file is one only if it has goals. */
export async function flowFilesIn(folder: string, patterns = ['**']): Promise<string[]> {
  const found = await glob(patterns, {
    cwd: folder,
    absolute: true,
    deep: DEEPEST_FOLDER,
    ignore: ['**/node_modules'],
    expandDirectories: false,
    followSymbolicLinks: true,
  });
  const files = found
    .map((file) => path.resolve(file))
    .filter((file) => /\.(ya?ml|json)$/i.test(file) && !CONFIGS.includes(path.basename(file)));
  if (files.length > MOST_FLOWS)
    throw new TapwardenError(
      'USAGE',
      `${folder} holds more than ${MOST_FLOWS} YAML and JSON files.`,
      'Name the folder that holds the flows.',
    );
  const flows: string[] = [];
  for (const file of files.sort()) {
    if (!/\.json$/i.test(file) || /"steps"[^]*"goal"/.test(await readFlowText(file).catch(() => '')))
      flows.push(file);
  }
  return flows;
}

async function configOf(folder: string): Promise<Config> {
  for (const file of CONFIGS.map((name) => path.join(folder, name))) {
    if (!(await isFile(file))) continue;
    try {
      const source: Source = new Source(file, await readFlowText(file));
      const value = source.valueOf(source.documents[0]) ?? {};
      const complaint = complaintAbout(value, configSchema, 'The configuration');
      if (complaint) source.refuse(source.documents[0], complaint.message, complaint.path);
      return configSchema.parse(value);
    } catch (error) {
      throw error instanceof FlowFault
        ? new TapwardenError('INVALID_FLOW', faultInWords(error.fault), '')
        : error;
    }
  }
  return {};
}

/** As in Maestro, what lies in folders below a flow is taken for its sub-flows. */
function topmost(files: string[]): string[] {
  const folders = [...new Set(files.map((file) => path.dirname(file) + path.sep))];
  return files.filter((file) => !folders.some((folder) => path.dirname(file).startsWith(folder)));
}

const isTagged = ({ tags }: Flow, { includeTags, excludeTags }: Tags): boolean =>
  (!includeTags?.length || includeTags.some((tag) => tags.includes(tag))) &&
  !excludeTags?.some((tag) => tags.includes(tag));

/** What there is to run under these paths. Faults are left with the reader. */
export async function findJobs(
  paths: string[],
  tags: Tags,
  reader: FlowReader,
  note: (text: string) => void,
): Promise<Job[]> {
  const jobs: Job[] = [];
  const taken = new Set<Flow>();
  for (const given of paths.map((each) => path.resolve(each))) {
    const found = await stat(given).catch(() => undefined);
    if (!found)
      throw new TapwardenError('USAGE', `There is no file or folder ${shownPath(given)}.`, 'Check the path.');
    const config = found.isDirectory() ? await configOf(given) : {};
    const all = found.isDirectory() ? await flowFilesIn(given, config.flows ?? undefined) : [given];
    const files = config.flows ? all : topmost(all);
    const read: Flow[] = [];
    for (const file of files) read.push(...[(await reader.read(file)) ?? []].flat());

    const used = new Set([
      ...files,
      ...read.flatMap((flow) => stepsIn(flow)).map(({ source }) => source.file),
    ]);
    const unused = all.filter((file) => !used.has(file));
    if (unused[0])
      note(
        `Left out: ${count(unused.length, 'file')} in folders below, such as ${shownPath(unused[0])}. Name the folder, or list it under "flows" in config.yaml.`,
      );
    const flows = read.filter(
      (flow) => isTagged(flow, tags) && isTagged(flow, config) && !taken.has(flow) && taken.add(flow),
    );
    jobs.push(...inOrder(flows, read, config, note));
  }
  return jobs;
}

function inOrder(
  flows: Flow[],
  all: Flow[],
  { executionOrder }: Config,
  note: (text: string) => void,
): Job[] {
  const ordered = (executionOrder?.flowsOrder ?? []).flatMap((name) => {
    const flow = all.find((each) => each.name === name || path.parse(each.source.file).name === name);
    if (!flow) note(`config.yaml orders ${quoted(name)}, and no flow has that name.`);
    return flow && flows.includes(flow) ? flow : [];
  });
  const singles = flows.filter((flow) => !ordered.includes(flow)).map((flow) => ({ flows: [flow] }));
  return [
    ...(ordered.length > 0
      ? [{ flows: ordered, stopsOnFailure: executionOrder?.continueOnFailure === false }]
      : []),
    ...singles,
  ];
}
