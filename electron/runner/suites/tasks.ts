import path from 'node:path';
import { newError } from '#shared/errors';
import { revisionOf } from '#shared/flows/line-statuses';
import { type Condition, parseCondition } from '#shared/suites/conditions';
import { MAX_RESULTS, type Planned, type SuiteOptions } from '#shared/suites/suite';
import { oneLine, quoted, shorten } from '#shared/text';
import type { Job, Plan } from '../../flows/parse/discovery';
import { type Flow, revisionOfFlow } from '../../flows/parse/flow';

type Row = Record<string, string>;

/** One flow with one row and one condition. */
export interface Task {
  planned: Planned;
  flow: Flow;
  variables: Row;
  condition?: Condition;
  revision: number;
}

/** Tasks that run one after another on one device. Most are a single task. */
export interface Turn {
  tasks: Task[];
  stopsOnFailure?: boolean;
  /** Set if no other device may take it. */
  device?: string;
}

const PRIVATE_COLUMN = /pass|pwd|pin|secret|token|key|card|cvv|code|otp/i;

/** The same for a result in two suite runs of the same tests. */
export const keyOf = ({ test, row, condition, device }: Planned): string =>
  JSON.stringify([test, row, condition, device]);

export const slotKey = (planned: Planned): string => keyOf(planned) + String(planned.attempt);

/** A test is known by its case's id, or else by its name. Where two have the same, their files tell them apart. */
export function testKeys({ jobs, broken }: Plan): Map<string, string> {
  const names = new Map([
    ...broken.map(({ file, name, caseId }) => [file, caseId ?? name] as const),
    ...jobs.flatMap(({ flows }) =>
      flows.map((flow) => [flow.source.file, flow.case?.id ?? flow.name] as const),
    ),
  ]);
  const counts = new Map<string, number>();
  for (const name of names.values()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map(
    [...names].map(([file, name]) => [
      file,
      counts.get(name) === 1 ? name : `${name} (${file.split(path.sep).slice(-2).join('/')})`,
    ]),
  );
}

/** An id that the import has made up means nothing to a test manager. */
export const realId = (id?: string): string | undefined => (id?.startsWith('auto-') ? undefined : id);

interface Dimensions extends Pick<SuiteOptions, 'repeat' | 'conditions' | 'devices' | 'eachDevice'> {
  rows?: Row[];
  keys: Map<string, string>;
  /** The variables that the person has given. */
  variables: Row;
  mask: (text: string) => string;
}

function taskOf(
  flow: Flow,
  rows: Row[] | undefined,
  at: number,
  { keys, variables, mask }: Dimensions,
): Task {
  const { source, name, tags, properties } = flow;
  const row = rows?.[at] ?? {};
  const twice = Object.keys(row).find((column) => Object.hasOwn(variables, column));
  if (twice !== undefined)
    throw newError.USAGE(
      `${quoted(twice)} is both a given variable and a column of the data of ${name}.`,
      'Remove one of them.',
    );
  const [, label] = Object.entries(row).find(([column]) => !PRIVATE_COLUMN.test(column)) ?? [];
  const all = { ...properties, ...(tags.length > 0 && { tags: tags.join(', ') }) };
  return {
    planned: {
      test: keys.get(source.file) ?? name,
      file: source.file,
      name,
      attempt: 1,
      caseId: realId(flow.case?.id),
      properties: Object.keys(all).length > 0 ? all : undefined,
      row: rows && at + 1,
      rowLabel: label ? shorten(oneLine(mask(label)), 40) : undefined,
    },
    flow,
    variables: row,
    revision: revisionOf(`${revisionOfFlow(flow)} ${label ?? ''}`),
  };
}

/** A test's own data is used in place of the suite's. Ordered flows run together for each row of the suite's. */
function taskListsOf({ flows }: Job, dimensions: Dimensions): Task[][] {
  const [only] = flows;
  const rows = (flows.length === 1 ? only?.data : undefined) ?? dimensions.rows;
  return (rows ?? [{}]).map((_, at) =>
    flows.flatMap((flow) => {
      if (!flow.data || flow.data === rows) return taskOf(flow, rows, at, dimensions);
      return at === 0 ? flow.data.map((_own, position) => taskOf(flow, flow.data, position, dimensions)) : [];
    }),
  );
}

/** Jobs × rows × conditions × devices, once for each attempt. */
export function turnsOf(jobs: Job[], dimensions: Dimensions): Turn[] {
  const { repeat = 1, eachDevice } = dimensions;
  const named = [
    ...new Map(dimensions.conditions?.map(parseCondition).map((each) => [each.name, each])).values(),
  ];
  const conditions = named.length > 0 ? named : [undefined];
  const devices = eachDevice ? dimensions.devices : [undefined];
  const lists = jobs.flatMap((job) =>
    taskListsOf(job, dimensions).map((tasks) => ({ tasks, stopsOnFailure: job.stopsOnFailure })),
  );
  const total =
    lists.reduce((sum, { tasks }) => sum + tasks.length, 0) * conditions.length * devices.length * repeat;
  if (total > MAX_RESULTS)
    throw newError.USAGE(
      `That would be ${total} runs, and the limit is ${MAX_RESULTS}.`,
      'Use fewer rows, conditions or repeats.',
    );
  return Array.from({ length: repeat }, (_, round) =>
    lists.flatMap(({ tasks, stopsOnFailure }) =>
      conditions.flatMap((condition) =>
        devices.map((device) => ({
          stopsOnFailure,
          device,
          tasks: tasks.map((task) => ({
            ...task,
            condition,
            planned: { ...task.planned, attempt: round + 1, condition: condition?.name, device },
          })),
        })),
      ),
    ),
  ).flat();
}

/** A flow in an order needs those before it, so they stay too. */
export const onlyWanted = (turns: Turn[], isWanted: (planned: Planned) => boolean): Turn[] =>
  turns
    .map((turn) => ({
      ...turn,
      tasks: turn.tasks.slice(0, turn.tasks.findLastIndex(({ planned }) => isWanted(planned)) + 1),
    }))
    .filter(({ tasks }) => tasks.length > 0);
