import path from 'node:path';
import type { Params, ServerEvent } from '#shared/contract';
import { newError, stopped } from '#shared/errors';
import {
  type FlowResult,
  formatRate,
  hasStarted,
  outcomeOfRate,
  type SuiteState,
} from '#shared/flows/results';
import { planSuite } from '../flows/parse/discovery';
import { type Flow, revisionOfFlow, stepsIn } from '../flows/parse/flow';
import { partOf } from '../flows/parse/part';
import { formatDiagnostic } from '../flows/parse/paths';
import { rewriteTexts } from '../masking/texts';
import { preflight, withInherited } from '../runner/kinds/flow';
import type { RunManager } from '../runner/run-manager';
import { runSuite } from '../runner/suite';
import type { Services } from '../services/services';

/** Runs the suites of the Tests view, one at a time. */
export class SuiteService {
  state: SuiteState | null = null;
  private control = new AbortController();
  private running: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly runs: RunManager,
    private readonly notify: (notice: ServerEvent) => void,
  ) {}

  requireIdle(): void {
    if (this.state?.isRunning)
      throw newError.DEVICE_BUSY('Tests are running.', 'Wait for them, or stop them.');
  }

  async start({
    path: given,
    part,
    includeTags,
    device,
    repeat,
    ...options
  }: Params<'flows.run'>): Promise<void> {
    const { services } = this.runs;
    const settings = { ...options, variables: withInherited(services.env, options.variables) };
    const drafts = new Map([...(await services.drafts.all())].map(([file, { text }]) => [file, text]));
    // A part is run to try an edit. A whole test is run from its file, as the command line does.
    const {
      jobs: found,
      broken,
      skipped,
      faults,
      ...plan
    } = await planSuite([given], { includeTags }, part && drafts);
    const fault = faults.find(({ warning }) => !warning);
    if (fault && found.length === 0) throw newError.INVALID_FLOW(formatDiagnostic(fault), 'Nothing ran.');
    const jobs = found.map((job) => ({
      ...job,
      flows: job.flows.map((flow) => (part ? partOf(flow, part) : flow)),
    }));
    const flows = jobs.flatMap((job) => job.flows);
    const notes = [
      ...plan.notes,
      ...faults.filter(({ warning }) => warning).map(formatDiagnostic),
      ...skipped.map(({ file, reason }) => `${path.relative(given, file)} was skipped. ${reason}`),
      ...(part ? [] : filesOf(flows).filter((file) => drafts.has(file))).map(
        (file) => `${path.basename(file)} has edits that are not saved. The saved file ran.`,
      ),
    ];
    if (flows.length === 0)
      throw newError.USAGE(
        `There is no test to run in ${given}.`,
        notes.join(' ') || 'Check the tags and config.yaml.',
      );
    const control = new AbortController();
    const signal = AbortSignal.any([control.signal, this.runs.host.signal]);
    const blocked = await preflight(services, flows, settings, signal);
    this.requireIdle();

    this.control = control;
    const state: SuiteState = {
      files: [...broken.map(({ file }) => file), ...flows.map(({ source }) => source.file)],
      repeat,
      part,
      notes,
      results: broken,
      isRunning: true,
    };
    const tell = (change: Partial<SuiteState>): void =>
      this.notify({ type: 'suite', suite: (this.state = Object.assign(state, change)) });
    tell({});
    const revisions = new Map(flows.map((flow) => [flow.source.file, revisionOfFlow(flow)]));
    // Each result is stored as it comes, so that a crash loses none.
    const remember = (file: string): Promise<void> =>
      part
        ? Promise.resolve()
        : storeLastResult(
            services,
            state.results.filter((each) => each.file === file),
            revisions.get(file),
          );
    const stored = broken.map(({ file }) => remember(file));
    this.running = runSuite(this.runs, {
      jobs,
      blocked,
      devices: [device],
      repeat,
      signal,
      settings: {
        ...settings,
        continues: part && part.kind !== 'to',
        keepsSettings: part && part.kind !== 'from',
      },
      onResult: (result) => {
        // Stop on a run is meant for the suite too.
        if (result.outcome === 'stopped') control.abort(stopped(result.reason));
        tell({ results: [...state.results, result] });
        if (hasStarted(result)) stored.push(remember(result.file));
      },
    }).finally(async () => {
      // A test that Stop kept from starting keeps its earlier result. A repeat gets its count of unfinished attempts.
      const started = new Set(state.results.filter(hasStarted).map(({ file }) => file));
      await Promise.all([...stored, ...(repeat > 1 && signal.aborted ? [...started].map(remember) : [])]);
      tell({ isRunning: false });
    });
  }

  async stop(): Promise<void> {
    this.control.abort(stopped('Stopped by you.'));
    await this.running;
  }
}

const filesOf = (flows: Flow[]): string[] => [
  ...new Set(flows.flatMap((flow) => [flow, ...stepsIn(flow)].map(({ source }) => source.file))),
];

/** `results` are the attempts at one test so far. Never rejects. */
async function storeLastResult(
  { tests, secrets, log }: Services,
  results: FlowResult[],
  revision?: number,
): Promise<void> {
  const outcome = outcomeOfRate(results);
  const result = results.findLast((each) => each.outcome === outcome && each.id !== undefined) ?? results[0];
  if (!result) return;
  const rate = results.length > 1 ? formatRate(results) : undefined;
  const last = {
    at: new Date().toISOString(),
    revision,
    outcome,
    rate,
    result: rewriteTexts(result, secrets.mask),
  };
  await tests
    .update((stored) => ({ results: { ...stored.results, [result.file]: last } }))
    .catch((error: unknown) => log.fault('Storing a result', error));
}
