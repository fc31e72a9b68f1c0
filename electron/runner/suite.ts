import { explain, newError, TapwardenError } from '#shared/errors';
import type { FlowResult } from '#shared/flows/results';
import type { Job } from '../flows/parse/discovery';
import type { Flow } from '../flows/parse/flow';
import type { RunSession } from '../session/run-session';
import type { FlowSettings } from './kinds/flow';
import type { RunManager } from './run-manager';

interface Suite {
  jobs: Job[];
  /** Flows that lack a secret or a model. */
  blocked: Map<Flow, TapwardenError>;
  devices: string[];
  repeat: number;
  settings: FlowSettings;
  /** Counts from 0, where several processes share the suite. */
  shard?: number;
  signal: AbortSignal;
  onResult: (result: FlowResult) => void;
  /** A device could not start a flow, and takes no more. */
  onRetired?: (device: string, error: TapwardenError) => void;
}

interface QueuedJob extends Job {
  attempt: number;
}

/** Each device takes the next job from one queue. Every flow gets a result, in the order of the jobs. */
export async function runSuite(runs: RunManager, suite: Suite): Promise<FlowResult[]> {
  const { jobs, repeat, signal, settings, devices, shard = 0 } = suite;
  const queue = Array.from({ length: repeat }, (_, round) =>
    jobs.map((job): QueuedJob => ({ ...job, attempt: round + 1 })),
  ).flat();
  const results: FlowResult[] = [];
  const healthy = new Set(suite.devices);
  const firstRuns = new Map<Flow, Promise<string | undefined>>();
  let trouble: TapwardenError | undefined;

  const report = (
    { source, name }: Flow,
    attempt: number,
    rest: Omit<FlowResult, 'file' | 'name' | 'attempt'>,
  ): void => {
    const result = { file: source.file, name, attempt, ...rest };
    results.push(result);
    suite.onResult(result);
  };
  const skip = ({ flows, attempt }: QueuedJob, why: TapwardenError): void => {
    const isStop = why.kind === 'stopped';
    for (const flow of flows)
      report(flow, attempt, {
        outcome: isStop ? 'stopped' : 'error',
        reason: `Not run. ${explain(why)}`,
        seconds: 0,
        error: isStop ? undefined : why.problem,
      });
  };

  /** Attempts at one flow start one after another, so that each knows which run was first, also on another device. */
  function start(flow: Flow, device: string, continues: boolean): Promise<RunSession> {
    const worker = shard * devices.length + devices.indexOf(device);
    const variables = {
      ...settings.variables,
      MAESTRO_SHARD_INDEX: String(worker),
      MAESTRO_SHARD_ID: String(worker + 1),
    };
    const earlier = firstRuns.get(flow) ?? Promise.resolve(settings.series);
    const run = earlier.then((series) =>
      runs.start(
        {
          kind: 'flow',
          ...settings,
          flow,
          device,
          variables,
          series,
          continues: continues || settings.continues,
        },
        signal,
      ),
    );
    firstRuns.set(
      flow,
      earlier.then(
        (first) =>
          first ??
          run.then(
            ({ id }) => id,
            () => undefined,
          ),
      ),
    );
    return run;
  }

  async function take(turn: QueuedJob, device: string): Promise<void> {
    let continues = false;
    for (const [position, flow] of turn.flows.entries()) {
      const rest = { ...turn, flows: turn.flows.slice(position + 1) };
      const skipRest = (): void =>
        skip(rest, newError.INVALID_FLOW(`It comes after ${flow.name}, which did not pass.`));
      const blocker = suite.blocked.get(flow);
      if (blocker) {
        skip({ ...turn, flows: [flow] }, blocker);
        if (turn.stopsOnFailure) return skipRest();
        continue;
      }
      const started = performance.now();
      const run = await start(flow, device, continues).catch((error: unknown) => TapwardenError.from(error));
      continues = true;
      if (run instanceof TapwardenError) {
        queue.unshift({ ...turn, flows: turn.flows.slice(position) });
        healthy.delete(device);
        trouble = run;
        return signal.aborted ? undefined : suite.onRetired?.(device, run);
      }
      const { outcome, reason, problem, crash, repair } = await run.ended;
      report(flow, turn.attempt, {
        device,
        id: run.id,
        outcome,
        reason,
        error: problem,
        repair,
        crash,
        seconds: Math.round(performance.now() - started) / 1000,
      });
      if (signal.aborted) return void queue.unshift(rest);
      if (turn.stopsOnFailure && outcome !== 'passed' && outcome !== 'unverified') return skipRest();
    }
  }

  // A job may come back to the queue after the other devices have found it empty.
  while (queue.length > 0 && healthy.size > 0 && !signal.aborted) {
    await Promise.all(
      [...healthy].map(async (device) => {
        for (let turn; healthy.has(device) && !signal.aborted && (turn = queue.shift());)
          await take(turn, device);
      }),
    );
  }
  for (const turn of queue) skip(turn, TapwardenError.from(signal.aborted ? signal.reason : trouble));
  const order = jobs.flatMap(({ flows }) => flows.map(({ source }) => source.file));
  return results.sort((a, b) => order.indexOf(a.file) - order.indexOf(b.file) || a.attempt - b.attempt);
}
