import path from 'node:path';
import type { Notice, Params, Result } from '../../shared/contract';
import { stopped, TapwardenError } from '../../shared/errors';
import type { SuiteState } from '../../shared/flows/results';
import { flowFilesIn, type Job, planSuite, skippedInWords } from '../flows/discovery';
import { type Flow, stepsIn } from '../flows/flow';
import { faultInWords } from '../flows/paths';
import { FlowReader } from '../flows/reader';
import type { Core } from './core';
import { blockedFlows, startFlow } from './flow-run';
import type { LiveRun, RunHooks } from './stage';
import { runSuite } from './suite';

type Supervise = (device: string, begin: (hooks: RunHooks) => Promise<LiveRun>) => Promise<LiveRun>;

/** The Tests view's side in the main process. It runs one suite at a time. */
export class TestBench {
  state: SuiteState | null = null;
  private control = new AbortController();
  private running: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly supervise: Supervise,
    private readonly notify: (notice: Notice) => void,
  ) {}

  async list(given: string | undefined): Promise<Result<'flows.list'>> {
    const folder = path.resolve(given ?? path.join(this.core.home, 'flows'));
    const flows: Result<'flows.list'>['flows'] = [];
    for (const file of await flowFilesIn(folder)) {
      const reader = new FlowReader();
      const flow = await reader.read(file);
      flows.push({
        file,
        shown: path.relative(folder, file),
        name: flow?.name ?? path.parse(file).name,
        faults: reader.errors.length,
      });
    }
    return { folder, flows };
  }

  async check({ file, text }: Params<'flows.check'>): Promise<Result<'flows.check'>> {
    const reader = new FlowReader(new Map([[file, text]]));
    await reader.read(file);
    return reader.faults;
  }

  async start({ path: given, line, device, repeat, ...settings }: Params<'flows.run'>): Promise<void> {
    const { jobs: found, broken, skipped, faults, ...plan } = await planSuite([given]);
    const notes = [...plan.notes, ...skipped.map(skippedInWords)];
    const fault = faults.find(({ warning }) => !warning);
    if (fault && found.length === 0)
      throw new TapwardenError('INVALID_FLOW', faultInWords(fault), 'Nothing ran.');
    const jobs: Job[] =
      line === undefined
        ? found
        : found.map(({ flows }) => ({ flows: flows.map((flow) => onlyStepAt(line, flow)) }));
    const flows = jobs.flatMap((job) => job.flows);
    if (flows.length === 0)
      throw new TapwardenError('USAGE', `There is no flow to run in ${given}.`, notes.join(' '));
    const control = new AbortController();
    const { signal } = control;
    const blocked = await blockedFlows(this.core, flows, settings, signal);
    if (this.state?.isRunning)
      throw new TapwardenError('DEVICE_BUSY', 'Tests are running.', 'Wait for them, or stop them.');

    this.control = control;
    const state: SuiteState = {
      files: [...broken.map(({ file }) => file), ...flows.map(({ source }) => source.file)],
      repeat,
      line,
      notes,
      results: broken,
      isRunning: true,
    };
    const tell = (change: Partial<SuiteState>): void =>
      this.notify({ type: 'suite', suite: (this.state = Object.assign(state, change)) });
    tell({});
    this.running = runSuite(this.core, {
      jobs,
      blocked,
      devices: [device],
      repeat,
      signal,
      start: (flow, _device, { series, continues }) =>
        this.supervise(device, (hooks) =>
          startFlow(
            this.core,
            flow,
            device,
            {
              ...settings,
              series: settings.series ?? series,
              continues: continues || line !== undefined,
              keepsSettings: line !== undefined,
            },
            { ...hooks, signal: either(hooks.signal, signal) },
          ),
        ),
      onResult: (result) => {
        // Stop on a run is meant for the suite too.
        if (result.outcome === 'stopped') control.abort(stopped(result.reason));
        tell({ results: [...state.results, result] });
      },
    }).finally(() => tell({ isRunning: false }));
  }

  async stop(why = 'Stopped by you.'): Promise<void> {
    this.control.abort(stopped(why));
    await this.running;
  }
}

/** `AbortSignal.any` is newer than some of the Electrons that run this. */
function either(...signals: AbortSignal[]): AbortSignal {
  const both = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) both.abort(signal.reason);
    signal.addEventListener('abort', () => both.abort(signal.reason), { signal: both.signal });
  }
  return both.signal;
}

/** The innermost step on a line, with the flow's variables and without its hooks. */
function onlyStepAt(line: number, flow: Flow): Flow {
  const step = stepsIn(flow).findLast(
    (each) => each.source === flow.source && each.line <= line && line <= each.lastLine,
  );
  if (!step)
    throw new TapwardenError('USAGE', `Line ${line} is not part of a step.`, 'Put the cursor on a command.');
  return { ...flow, name: `${flow.name}, line ${step.line}`, onStart: [], steps: [step], onComplete: [] };
}
