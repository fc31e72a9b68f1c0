import type { Params, ServerEvent } from '#shared/contract';
import { newError, stopped } from '#shared/errors';
import type { SuiteState } from '#shared/flows/results';
import { formatSkipped, type Job, planSuite } from '../flows/parse/discovery';
import { type Flow, stepsIn } from '../flows/parse/flow';
import { formatDiagnostic } from '../flows/parse/paths';
import { preflight } from '../runner/kinds/flow';
import type { RunManager } from '../runner/run-manager';
import { runSuite } from '../runner/suite';

/** Runs the suites of the Tests view, one at a time. */
export class SuiteService {
  state: SuiteState | null = null;
  private control = new AbortController();
  private running: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly runs: RunManager,
    private readonly notify: (notice: ServerEvent) => void,
  ) {}

  async start({ path: given, line, device, repeat, ...settings }: Params<'flows.run'>): Promise<void> {
    const { jobs: found, broken, skipped, faults, ...plan } = await planSuite([given]);
    const notes = [...plan.notes, ...skipped.map(formatSkipped)];
    const fault = faults.find(({ warning }) => !warning);
    if (fault && found.length === 0) throw newError.INVALID_FLOW(formatDiagnostic(fault), 'Nothing ran.');
    const jobs: Job[] =
      line === undefined
        ? found
        : found.map(({ flows }) => ({ flows: flows.map((flow) => onlyStepAt(line, flow)) }));
    const flows = jobs.flatMap((job) => job.flows);
    if (flows.length === 0) throw newError.USAGE(`There is no flow to run in ${given}.`, notes.join(' '));
    const control = new AbortController();
    const signal = AbortSignal.any([control.signal, this.runs.host.signal]);
    const blocked = await preflight(this.runs.services, flows, settings, signal);
    if (this.state?.isRunning)
      throw newError.DEVICE_BUSY('Tests are running.', 'Wait for them, or stop them.');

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
    this.running = runSuite(this.runs, {
      jobs,
      blocked,
      devices: [device],
      repeat,
      signal,
      settings: { ...settings, continues: line !== undefined, keepsSettings: line !== undefined },
      onResult: (result) => {
        // Stop on a run is meant for the suite too.
        if (result.outcome === 'stopped') control.abort(stopped(result.reason));
        tell({ results: [...state.results, result] });
      },
    }).finally(() => tell({ isRunning: false }));
  }

  async stop(): Promise<void> {
    this.control.abort(stopped('Stopped by you.'));
    await this.running;
  }
}

/** The innermost step on a line, with the flow's variables and without its hooks. */
function onlyStepAt(line: number, flow: Flow): Flow {
  const step = stepsIn(flow).findLast(
    (each) => each.source === flow.source && each.line <= line && line <= each.lastLine,
  );
  if (!step) throw newError.USAGE(`Line ${line} is not part of a step.`, 'Put the cursor on a command.');
  return { ...flow, name: `${flow.name}, line ${step.line}`, onStart: [], steps: [step], onComplete: [] };
}
