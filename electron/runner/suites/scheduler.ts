import { explain, newError, TapwardenError } from '#shared/errors';
import { foldRun } from '#shared/runs/fold';
import type { Try } from '#shared/suites/suite';
import type { Flow } from '../../flows/parse/flow';
import type { RunSession } from '../../session/run-session';
import type { FlowSpec } from '../kinds/flow';
import type { RunManager } from '../run-manager';
import { keyOf, type Task, type Turn } from './tasks';

export type Tried = Omit<Try, 'slot'>;

interface Schedule {
  turns: Turn[];
  /** Flows that lack a secret or a model. */
  blocked: Map<Flow, TapwardenError>;
  devices: string[];
  /** The devices that take no flows, each with the reason. */
  retired: Map<string, TapwardenError>;
  retries: number;
  settings: Omit<FlowSpec, 'flow'>;
  /** Counts from 0, where several processes share the suite. */
  shard: number;
  signal: AbortSignal;
  /** `isLast` is false if a retry follows. Never rejects. */
  onTry: (task: Task, tried: Tried, isLast: boolean) => Promise<void>;
  /** A device could not start a flow, and takes no more. */
  onRetired: (device: string, error: TapwardenError) => void;
}

/** Another try cannot change these, or would hide what a tester has seen. */
const FINAL_ERRORS = [
  'INVALID_FLOW',
  'NOT_SUPPORTED',
  'SECRET_MISSING',
  'NO_MODEL',
  'MODEL_NO_VISION',
  'DENIED',
  'STEP_FAILED',
  'STEP_BLOCKED',
];

const mayRetry = ({ outcome, crash, error }: Tried): boolean =>
  (outcome === 'failed' || outcome === 'error') && !crash && !FINAL_ERRORS.includes(error?.code ?? '');

function notRun(why: TapwardenError): Tried {
  const isStop = why.kind === 'stopped';
  return {
    outcome: isStop ? 'stopped' : 'error',
    reason: `Not run. ${explain(why)}`,
    seconds: 0,
    error: isStop ? undefined : why.problem,
  };
}

/** Each device takes the next turn that it may take from one queue. Every task gets a last try. */
export async function runTurns(runs: RunManager, schedule: Schedule): Promise<void> {
  const { signal, settings, devices, retired, onTry } = schedule;
  const queue = [...schedule.turns];
  const firstRuns = new Map<string, Promise<string | undefined>>();

  async function skip(tasks: Task[], why: TapwardenError): Promise<void> {
    for (const task of tasks) await onTry(task, notRun(why), true);
  }

  /** Attempts at one task start one after another, so that each knows which run was first, also on another device. */
  function start(
    { flow, planned, condition, variables: row }: Task,
    device: string,
    continues: boolean,
  ): Promise<RunSession> {
    const worker = schedule.shard * devices.length + devices.indexOf(device);
    const variables = {
      ...settings.variables,
      ...row,
      MAESTRO_SHARD_INDEX: String(worker),
      MAESTRO_SHARD_ID: String(worker + 1),
    };
    const spec = {
      ...settings,
      flow,
      device,
      variables,
      condition,
      row: planned.row,
      continues: continues || settings.continues,
    };
    const earlier = firstRuns.get(keyOf(planned)) ?? Promise.resolve(settings.series);
    const run = earlier.then((series) => runs.start({ kind: 'flow', ...spec, series }, signal));
    const id = run.then(
      (session) => session.id,
      () => undefined,
    );
    firstRuns.set(
      keyOf(planned),
      earlier.then((first) => first ?? id),
    );
    return run;
  }

  /** Returns the error if the run could not start. */
  async function tryOnce(task: Task, device: string, continues: boolean): Promise<Tried | TapwardenError> {
    const started = performance.now();
    const session = await start(task, device, continues).catch((error: unknown) =>
      TapwardenError.from(error),
    );
    if (session instanceof TapwardenError) return session;
    const { outcome, reason, problem: error, crash, repair } = await session.ended;
    const seconds = Math.round(performance.now() - started) / 1000;
    const run = await runs.services.runs.read(session.id).then(foldRun, () => undefined);
    const app =
      run?.apps.find((each) => each.app === (task.flow.appId ?? settings.installedApp)) ?? run?.apps[0];
    const judgements = run?.timeline.flatMap((entry) =>
      entry.kind === 'command' && entry.result.byModel ? entry.result.message : [],
    );
    return {
      device,
      id: session.id,
      outcome,
      reason,
      error,
      repair,
      crash,
      judgements: judgements?.length ? judgements : undefined,
      seconds,
      app,
      simulated: session.device.simulated || undefined,
      frame: run?.lastFrame,
      revision: task.revision,
    };
  }

  async function take(turn: Turn, device: string): Promise<void> {
    let continues = false;
    for (const [position, task] of turn.tasks.entries()) {
      const rest = turn.tasks.slice(position + 1);
      const blocker = schedule.blocked.get(task.flow);
      let tried = blocker && notRun(blocker);
      for (let retry = 0; !tried; retry++) {
        const next = await tryOnce(task, device, continues);
        if (next instanceof TapwardenError) {
          queue.unshift({ ...turn, tasks: [task, ...rest] });
          retired.set(device, next);
          return signal.aborted ? undefined : schedule.onRetired(device, next);
        }
        if (retry < schedule.retries && mayRetry(next) && !signal.aborted) await onTry(task, next, false);
        else [tried, continues] = [next, true];
      }
      await onTry(task, tried, true);
      if (signal.aborted) return void queue.unshift({ ...turn, tasks: rest });
      // A flow that ended at a manual step has not prepared what the next one needs.
      const hasRun = tried.outcome === 'passed' || (tried.outcome === 'unverified' && !tried.error);
      if (turn.stopsOnFailure && !hasRun)
        return skip(rest, newError.INVALID_FLOW(`It comes after ${task.flow.name}, which did not pass.`));
    }
  }

  /** Each test has a rented session of its own, except those that continue from one another. */
  async function takeInOneSession(turn: Turn, id: string): Promise<void> {
    const device =
      turn.tasks.length > 1 ? await runs.services.devices.open(id, signal).catch(() => undefined) : undefined;
    const endHold = device?.rental?.hold();
    await take(turn, id).finally(() => endHold?.());
  }

  const nextFor = (device: string): number =>
    retired.has(device) || signal.aborted
      ? -1
      : queue.findIndex((turn) => (turn.device ?? device) === device);
  // A turn may come back to the queue after the other devices have found it empty.
  while (devices.some((device) => nextFor(device) >= 0)) {
    await Promise.all(
      devices.map(async (device) => {
        for (let at; (at = nextFor(device)) >= 0;)
          for (const turn of queue.splice(at, 1)) await takeInOneSession(turn, device);
      }),
    );
  }
  for (const { tasks, device } of queue)
    await skip(
      tasks,
      TapwardenError.from(
        signal.aborted ? signal.reason : (retired.get(device ?? '') ?? [...retired.values()].at(-1)),
      ),
    );
}
