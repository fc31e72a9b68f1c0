import { newError } from '#shared/errors';
import { titleOfResult } from '#shared/flows/results';
import { parseCondition } from '#shared/suites/conditions';
import { foldSuite, isUnfinished, needsTester } from '#shared/suites/fold';
import {
  type Planned,
  type Suite,
  SUITE_FORMAT,
  type SuiteHeader,
  type SuiteLog,
  type SuiteResult,
} from '#shared/suites/suite';
import { count } from '#shared/text';
import type { Plan } from '../../flows/parse/discovery';
import { partOf } from '../../flows/parse/part';
import { tableWorker } from '../../flows/tables/table-worker';
import { newId } from '../../runs/store/new-id';
import type { Services } from '../../services/services';
import { sha256 } from '../../system/hash';
import { preflight, withInherited } from '../kinds/flow';
import type { RunManager } from '../run-manager';
import { execute, masked, type SuiteListener } from './execute';
import { readBuild } from './read-build';
import type { SuiteRequest } from './request';
import { keyOf, onlyWanted, realId, slotKey, testKeys, turnsOf } from './tasks';

interface SuiteHost {
  signal: AbortSignal;
  /** Called only if there is something to run, and after the checks that need no device. */
  chooseDevices: () => Promise<string[]>;
  /** Whether a tester is there for manual steps. */
  isAttended: boolean;
}

/** A suite run that is stored, and has not begun. */
export interface SuiteRun {
  id: string;
  devices: string[];
  /** The results that it will add. */
  planned: Planned[];
  /** The results of the tests that cannot be read. */
  broken: SuiteResult[];
  notes: string[];
  run: (runs: RunManager, listener: SuiteListener) => Promise<Suite>;
}

/** The planned results of the earlier suite run that are to be run again. */
function wantedFrom(
  { log, isResumed }: NonNullable<SuiteRequest['earlier']>,
  isAttended: boolean,
): Planned[] {
  const { results } = foldSuite(log);
  const isWanted = results.map((result) =>
    isResumed
      ? isUnfinished(result) || (isAttended && needsTester(result))
      : result.outcome !== 'passed' && result.outcome !== 'unverified',
  );
  return log.header.planned.filter((_, slot) => isWanted[slot]);
}

/** Checks all that can be checked before a test runs, and stores the suite run. */
export async function openSuiteRun(
  services: Services,
  request: SuiteRequest,
  plan: Plan,
  host: SuiteHost,
): Promise<SuiteRun> {
  const { earlier, part, series } = request;
  const { signal } = host;
  const [shard, shards] = request.options.shard ?? [1, 1];
  const jobs = plan.jobs
    .filter((_, position) => position % shards === shard - 1)
    .map((job) =>
      part
        ? {
            ...job,
            flows: job.flows.map((flow) => ({ ...partOf(flow, part), data: flow.data?.slice(0, 1) })),
          }
        : job,
    );
  const variables = withInherited(services.env, request.variables);
  const { data, encoding, install } = request.options;
  for (const condition of request.options.conditions ?? []) parseCondition(condition);
  const rows =
    data === undefined
      ? undefined
      : (await tableWorker.call('readDataRows', data, encoding)).slice(0, part && 1);
  const build = install && (await readBuild(install));
  const blocked = await preflight(
    services,
    jobs.flatMap(({ flows }) => flows),
    { variables },
    signal,
  );
  const wanted = earlier && wantedFrom(earlier, host.isAttended);
  const { sessions = 1, eachDevice } = request.options;
  if (sessions > 1 && eachDevice)
    throw newError.USAGE(
      'Several sessions share the tests out, so they cannot each run every test.',
      'Choose one of the two.',
    );
  const hasWork = jobs.length > 0 && wanted?.length !== 0;
  const devices = hasWork ? services.devices.withCopies(await host.chooseDevices(), sessions) : [];
  const options = { ...request.options, devices };
  const keys = testKeys(plan);
  const identify = earlier?.isResumed ? slotKey : keyOf;
  const wantedKeys = wanted && new Set(wanted.map(identify));
  const all = turnsOf(jobs, {
    ...options,
    rows,
    keys,
    variables: request.variables,
    mask: services.secrets.mask,
  });
  const turns = wantedKeys ? onlyWanted(all, (planned) => wantedKeys.has(identify(planned))) : all;
  const planned = turns.flatMap(({ tasks }) => tasks.map((task) => task.planned));
  // What does not run is reported once, by the first shard.
  const broken = (shard === 1 && !earlier?.isResumed ? plan.broken : [])
    .map(({ file, name, attempt, caseId, ...tried }) => ({
      planned: { test: keys.get(file) ?? name, file, name, attempt, caseId: realId(caseId) },
      tried,
    }))
    .filter((each) => wanted?.some(({ test }) => test === each.planned.test) ?? true);

  const found = new Set([...planned.map(identify), ...broken.map((each) => identify(each.planned))]);
  const lost = wanted?.filter((each) => !found.has(identify(each))) ?? [];
  const notes = lost
    .slice(0, 1)
    .map(
      (first) =>
        `${count(lost.length, 'result')} cannot be run again, because the test, row or device is not there. One is ${titleOfResult(first)}.`,
    );
  if (notes[0] && found.size === 0)
    throw newError.USAGE(notes[0], 'Check the paths, the data and the devices.');

  let log: SuiteLog | undefined = earlier?.isResumed ? earlier.log : undefined;
  if (log && log.header.installed?.sha256 !== build?.installed.sha256)
    throw newError.USAGE(
      `That is not the build that the suite run ${log.header.id} began with.`,
      'Start a new suite run for it.',
    );
  if (!log) {
    const order = new Map([...keys.keys()].map((file, position) => [file, position]));
    const sorted = [...planned].sort((a, b) => (order.get(a.file) ?? 0) - (order.get(b.file) ?? 0));
    const header: SuiteHeader = {
      format: SUITE_FORMAT,
      id: newId(),
      startedAt: new Date().toISOString(),
      options,
      variableNames: Object.keys(request.variables),
      installed: build?.installed,
      // What was to be run again and is gone must not count as a pass.
      planned: [...broken.map((each) => each.planned), ...sorted, ...lost],
      skipped: shard === 1 && !earlier ? plan.skipped : [],
      plan: sha256(
        JSON.stringify([
          [...keys.values()],
          options.conditions,
          rows?.length,
          options.eachDevice,
          options.repeat,
        ]),
      ),
    };
    const gone = {
      outcome: 'error',
      reason: `Not run. ${notes.join()}`,
      seconds: 0,
      error: newError.INVALID_FLOW(notes.join()).problem,
    } as const;
    const tries = [
      ...broken.map(({ tried }, slot) => ({ ...tried, slot })),
      ...lost.map((_, at) => ({ ...gone, slot: broken.length + sorted.length + at })),
    ];
    log = { header, tries: tries.map((each) => masked(each, services)) };
    if (!part) await services.suites.save(log);
  }
  const writer = part ? undefined : await services.suites.open(log.header.id);
  if (writer && writer.log.tries.length !== log.tries.length) {
    await writer.close();
    throw newError.RUN_ACTIVE(
      `Another process has just continued the suite run ${log.header.id}.`,
      'Try again.',
    );
  }
  const execution = { log, writer, turns, blocked, build, signal, options, variables, part, series };
  return {
    id: log.header.id,
    devices,
    planned,
    broken: foldSuite(log).results.slice(0, broken.length),
    notes,
    run: (runs, listener) => execute(runs, execution, listener).finally(() => writer?.close()),
  };
}
