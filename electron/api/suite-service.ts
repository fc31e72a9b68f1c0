import path from 'node:path';
import type { Params, ServerEvent } from '#shared/contract';
import { newError, stopped } from '#shared/errors';
import { hasStarted, type SuiteState } from '#shared/flows/results';
import { formatDevices } from '#shared/suites/suite';
import { planSuite } from '../flows/parse/discovery';
import { type Flow, revisionOfFlow, stepsIn } from '../flows/parse/flow';
import { formatDiagnostic } from '../flows/parse/paths';
import type { RunManager } from '../runner/run-manager';
import { resolveRequest, type SuiteRequest } from '../runner/suites/request';
import { openSuiteRun } from '../runner/suites/suite-run';
import { storeLastResult } from '../services/tests/last-results';

/** Runs the suites of the Tests view, one at a time. */
export class SuiteService {
  state: SuiteState | null = null;
  private isStarting = false;
  private control = new AbortController();
  private running: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly runs: RunManager,
    private readonly notify: (notice: ServerEvent) => void,
  ) {}

  requireIdle(): void {
    if (this.isStarting || this.state?.isRunning)
      throw newError.DEVICE_BUSY('Tests are running.', 'Wait for them, or stop them.');
  }

  async start({
    path: given,
    device,
    otherDevices = [],
    variables,
    resume,
    onlyFailed,
    part,
    series,
    ...options
  }: Params<'flows.run'>): Promise<void> {
    this.requireIdle();
    const paths = given === undefined ? [] : [given];
    // An earlier suite run has its own devices.
    const devices = (resume ?? onlyFailed) ? [] : [...new Set([device, ...otherDevices])];
    this.control = new AbortController();
    this.isStarting = true;
    const started = resolveRequest(this.runs.services, {
      options: { ...options, paths, devices },
      variables,
      resume,
      onlyFailed,
      part,
      series,
    })
      .then((request) => this.begin(request, device))
      .finally(() => (this.isStarting = false));
    this.running = started.then(
      ({ ended }) => ended,
      () => undefined,
    );
    await started;
  }

  private async begin(request: SuiteRequest, device: string): Promise<{ ended: Promise<void> }> {
    const { runs, control } = this;
    const { services } = runs;
    const { options, part, earlier } = request;
    const [given = ''] = options.paths;
    const drafts = new Map([...(await services.drafts.all())].map(([file, { text }]) => [file, text]));
    // A part is run to try an edit. A whole test is run from its file, as the command line does.
    const plan = await planSuite(options.paths, options, part && drafts);
    const fault = plan.faults.find(({ warning }) => !warning);
    const flows = plan.jobs.flatMap((job) => job.flows);
    if (fault && flows.length === 0) throw newError.INVALID_FLOW(formatDiagnostic(fault), 'Nothing ran.');
    const notes = [
      ...plan.notes,
      ...plan.faults.filter(({ warning }) => warning).map(formatDiagnostic),
      ...plan.skipped.map(({ file, reason }) => `${path.relative(given, file)} was skipped. ${reason}`),
      ...(part ? [] : filesOf(flows).filter((file) => drafts.has(file))).map(
        (file) => `${path.basename(file)} has edits that are not saved. The saved file ran.`,
      ),
    ];
    if (flows.length === 0)
      throw newError.USAGE(
        `There is no test to run in ${given}.`,
        notes.join(' ') || 'Check the tags and config.yaml.',
      );
    const signal = AbortSignal.any([control.signal, runs.host.signal]);
    const chooseDevices = async (): Promise<string[]> => {
      if (!earlier || options.eachDevice) return options.devices;
      const { devices } = await services.devices.list(signal);
      const ready = options.devices.filter((id) => devices.some((each) => each.id === id && !each.problem));
      return ready.length > 0 ? ready : [device];
    };
    const suite = await openSuiteRun(services, request, plan, { signal, chooseDevices, isAttended: true });
    const spread =
      suite.devices.length > 1
        ? [`Devices: ${formatDevices({ devices: suite.devices, eachDevice: options.eachDevice === true })}.`]
        : [];
    const state: SuiteState = {
      id: part ? undefined : suite.id,
      files: [...new Set([...suite.broken, ...suite.planned].map(({ file }) => file))],
      total: suite.broken.length + suite.planned.length,
      repeat: options.repeat ?? 1,
      part,
      notes: [...notes, ...suite.notes, ...spread],
      results: suite.broken,
      isRunning: true,
    };
    const tell = (change: Partial<SuiteState>): void =>
      this.notify({ type: 'suite', suite: (this.state = Object.assign(state, change)) });
    tell({});
    const revisions = new Map(flows.map((flow) => [flow.source.file, revisionOfFlow(flow)]));
    // Each result is stored as it comes, so that a crash loses none.
    const remember = async (file: string): Promise<void> => {
      if (!part)
        await storeLastResult(
          services,
          state.results.filter((each) => each.file === file),
          revisions.get(file),
        );
    };
    const stored = suite.broken.map(({ file }) => remember(file));
    const ran = suite.run(runs, {
      onNote: (note) => tell({ notes: [...state.notes, note] }),
      onResult: (result) => {
        // Stop on a run is meant for the suite too.
        if (result.outcome === 'stopped') control.abort(stopped(result.reason));
        state.results = [...state.results, result];
        if (!hasStarted(result)) return;
        tell({});
        stored.push(remember(result.file));
      },
    });
    const ended = ran
      .catch((error: unknown) => services.log.fault('A suite run', error))
      .then(async () => {
        // A test that Stop kept from starting keeps its earlier result. One with several runs gets its count of unfinished ones.
        const started = new Set(state.results.filter(hasStarted).map(({ file }) => file));
        const cutShort = new Set(
          state.results.filter((each) => !hasStarted(each) && started.has(each.file)).map(({ file }) => file),
        );
        await Promise.all([...stored, ...[...cutShort].map(remember)]);
        tell({ isRunning: false });
      });
    return { ended };
  }

  async stop(): Promise<void> {
    this.control.abort(stopped('Stopped by you.'));
    await this.running;
  }
}

const filesOf = (flows: Flow[]): string[] => [
  ...new Set(flows.flatMap((flow) => [flow, ...stepsIn(flow)].map(({ source }) => source.file))),
];
