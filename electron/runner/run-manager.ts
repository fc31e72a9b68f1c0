import { abortable } from '#shared/abort';
import { stopped } from '#shared/errors';
import type { Device } from '../devices/device';
import type { EventListener } from '../runs/store/run-writer';
import type { Services } from '../services/services';
import { resultOfError } from '../session/outcome';
import { RunSession, type SessionOptions } from '../session/run-session';
import type { StepResult } from '../session/step';
import { type ManualAction, ManualRuns } from './manual-runs';
import type { RunKind, RunKindContext, RunPlan } from './run-kind';
import { runKinds, type RunSpec } from './run-kinds';

/** Where runs are shown and decided on: the window, a terminal, or nowhere. */
interface RunHost extends Pick<SessionOptions, 'approver' | 'onEvent' | 'onFrame'> {
  signal: AbortSignal;
  /** Whether a person can see a request for approval now. */
  isWatched?: () => boolean;
  onThinking?: (run: string, text: string) => void;
  beforeRun?: (device: string) => void;
}

export class RunManager {
  readonly manual: ManualRuns;
  private readonly automated = new Set<RunSession>();
  /** Known from a run's first event, so that Stop works from the moment that the window can show the run. */
  private readonly stoppers = new Map<string, () => Promise<unknown>>();

  constructor(
    readonly services: Services,
    readonly host: RunHost,
  ) {
    this.manual = new ManualRuns(services, (device) =>
      this.open({ kind: 'manual', device }, new AbortController().signal).then(({ session }) => session),
    );
  }

  get active(): RunSession[] {
    return [...this.automated];
  }

  /** Throws only if the run could not begin. `signal` stops only this run. */
  async start(spec: RunSpec, signal?: AbortSignal): Promise<RunSession> {
    await this.manual.end(spec.device);
    this.host.beforeRun?.(spec.device);
    const stopping = new AbortController();
    const stop = async (): Promise<unknown> => {
      stopping.abort(stopped('Stopped by you.'));
      return (await opened).session.ended;
    };
    const opened = this.open(
      spec,
      AbortSignal.any([this.host.signal, stopping.signal, signal ?? []].flat()),
      stop,
    );
    const { session, run } = await opened;
    const { signals } = session;
    this.automated.add(session);
    void session.ended.then(() => this.automated.delete(session));
    const prepared = session.prepareDevice();
    void prepared
      .then(() => run?.(session) ?? abortable(session.ended, signals.interrupt))
      .catch((thrown: unknown) => resultOfError(signals.stop.aborted ? signals.stop.reason : thrown))
      .then(session.end);
    // Whoever drives a run from outside needs a device that is ready.
    if (!run)
      await prepared.catch((error: unknown) => session.ended.then(() => Promise.reject(error as Error)));
    return session;
  }

  find(run: string): RunSession | undefined {
    return this.active.find(({ id }) => id === run);
  }

  async stop(run = ''): Promise<void> {
    await this.stoppers.get(run)?.();
  }

  /** A person's action. It belongs to the run that they have taken over, or else to the device's manual run. */
  async act(device: string, action: ManualAction): Promise<StepResult> {
    const session = this.takenOver(device);
    if (!session) return this.manual.act(device, action);
    const result = await session.act({ ...action, by: 'person' });
    session.control.addIntervention({ kind: 'manual', words: result.words, message: result.message });
    return result;
  }

  /** Stops a person's action, and with it the run that they have taken over. */
  async cancel(device: string): Promise<void> {
    this.manual.cancel(device);
    await this.stop(this.takenOver(device)?.id);
  }

  /** A run that waits for a person would not otherwise notice that its device has gone. */
  deviceLeft(id: string): void {
    for (const { device, control, reconnector, signals } of this.automated) {
      if (device.id !== id || !control.awaitsDecision) continue;
      reconnector
        .waitForDevice(this.services.devices.disconnectError(id))
        .catch((error: unknown) => signals.abort(error));
    }
  }

  /** Resolves when every run has ended. The host's signal must have aborted. */
  async close(): Promise<void> {
    await Promise.all([...this.active.map(({ ended }) => ended), this.manual.close()]);
  }

  private takenOver(id: string): RunSession | undefined {
    return this.active.find(
      ({ device, control, tester }) => device.id === id && (control.isTakenOver || tester.isWaiting),
    );
  }

  private async open(
    spec: RunSpec,
    signal: AbortSignal,
    stop?: () => Promise<unknown>,
  ): Promise<Pick<RunPlan, 'run'> & { session: RunSession }> {
    const { services, host } = this;
    let device: Promise<Device> | undefined;
    const openDevice = (): Promise<Device> => (device ??= services.devices.open(spec.device, signal));
    const openAgent: RunKindContext['openAgent'] = (session, planner, agentConfig) => {
      const plannerSession = planner.open(session.log, (text) => host.onThinking?.(session.id, text));
      session.helpers = plannerSession.helpers;
      return { plannerSession, agentConfig, folder: services.files };
    };
    const { run, ...options } = await (runKinds[spec.kind] as RunKind<RunSpec>)(spec, {
      services,
      signal,
      openDevice,
      openAgent,
    });
    const { approver, onFrame } = host;
    const onEvent: EventListener = (id, position, event) => {
      if (event.type === 'run_started' && stop) this.stoppers.set(id, stop);
      if (event.type === 'run_ended') this.stoppers.delete(id);
      host.onEvent?.(id, position, event);
    };
    return {
      run,
      session: await RunSession.open(services, await openDevice(), {
        approver,
        ...options,
        signal,
        onEvent,
        onFrame,
      }),
    };
  }
}
