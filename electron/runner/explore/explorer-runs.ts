import { stopped, TapwardenError } from '#shared/errors';
import type { Start } from '#shared/explore/exploration';
import type { Ask, RunResult } from '#shared/runs/events';
import type { RunHeader } from '../../runs/store/run-store';
import type { Approver } from '../../session/run-control';
import type { FinalResult, RunSession } from '../../session/run-session';
import type { RunManager } from '../run-manager';

const MAX_ATTEMPTS = 3;

export type EndedRun = FinalResult & { id: string; mayMissCrashes: boolean };

/** Starts the runs of an exploration, one after another on each device. Stop on any of them stops them all. */
export class ExplorerRuns {
  readonly signal: AbortSignal;
  private readonly stopping = new AbortController();
  /** What the person has chosen in one run also holds in the next. */
  private readonly modes = new Map<string, Ask>();

  constructor(
    private readonly runs: RunManager,
    private readonly start: Start,
    signal: AbortSignal,
  ) {
    this.signal = AbortSignal.any([signal, runs.host.signal, this.stopping.signal]);
  }

  /** A run with a `file` is an ordinary run of that test, with its evidence. The others save no screens. */
  async run(
    device: string,
    { goal, file }: Pick<RunHeader, 'goal' | 'file'>,
    work: (session: RunSession) => Promise<RunResult>,
  ): Promise<EndedRun> {
    const { runs, start, signal } = this;
    signal.throwIfAborted();
    const apps = start.isSite ? undefined : [start.app];
    const common = { goal, app: start.app, allowedApps: apps, ask: this.modes.get(device) ?? 'risky' };
    const header: Omit<RunHeader, 'device'> =
      file === undefined
        ? { ...common, kind: 'explore', planner: { kind: 'explorer', name: 'Explorer' }, recording: 'none' }
        : { ...common, kind: 'flow', file };
    const screenshots = file !== undefined || runs.host.onFrame !== undefined;
    const session = await runs.start(
      { kind: 'explore', device, header, apps, screenshots, approver: this.approver, run: work },
      signal,
    );
    const ended = await session.ended;
    this.modes.set(device, session.control.ask);
    // A crash takes the place of any other result, so the signal says whether the run was stopped.
    if (session.wasStopped) this.stopping.abort(stopped(ended.crash ? 'Stopped by you.' : ended.reason));
    return { ...ended, id: session.id, mayMissCrashes: session.evidence?.hasLogError === true };
  }

  /** For a replay. Trouble with the device says nothing about its steps, so it is tried again. */
  async replay(...args: Parameters<ExplorerRuns['run']>): Promise<EndedRun> {
    for (let attempt = 1; ; attempt++) {
      const ended = await this.run(...args);
      this.signal.throwIfAborted();
      const error = ended.problem && TapwardenError.fromProblem(ended.problem);
      if (!error || error.kind === 'refused') return ended;
      if (attempt === MAX_ATTEMPTS) throw error;
    }
  }

  /** A risk never waits for a person. Other actions do, if the person has chosen to approve each one. */
  private get approver(): Approver {
    return {
      decide: ({ risk }) =>
        risk === undefined
          ? new Promise(() => undefined)
          : Promise.resolve({ approved: false, unattended: true, reason: `The explorer skips it. ${risk}.` }),
    };
  }
}
