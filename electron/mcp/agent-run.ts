import { once } from 'node:events';
import { abortable } from '#shared/abort';
import { type ActionOf, definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { inDevicePixels } from '#shared/actions/coordinates';
import { explain, stopped, TapwardenError } from '#shared/errors';
import type { Frame } from '#shared/screen/model';
import type { HostIo } from '../actions/executor';
import { namingOf } from '../actions/target';
import type { RunManager } from '../runner/run-manager';
import { evaluateChecks, recordClaim } from '../session/assertions';
import { resultOfError } from '../session/outcome';
import type { Decision, Intervention } from '../session/run-control';
import type { FinalResult, RunSession } from '../session/run-session';
import type { StepResult } from '../session/step';

const NOBODY_TO_ASK =
  'Only a person can approve it, and no Tapwarden window is open. Ask the user to open Tapwarden, and call again.';

export interface ActionCall {
  action: DeviceAction;
  /** Set if the action's points were measured on an image of this width. */
  imageWidth?: number;
}

/** The result of one call. Without a step, the action was not proposed. */
export interface CallResult {
  step?: StepResult;
  frame: Frame;
  interventions: Intervention[];
}

/** An outside agent's work on one device: a run like any other, whose proposals come as calls. */
export class AgentRun {
  session!: RunSession;
  /** The screen that the agent was last given, to which its indices refer. */
  private shown?: Frame;
  private call?: AbortSignal;
  private waitsForResume = false;

  static async start(runs: RunManager, device: string, name: string): Promise<AgentRun> {
    const run = new AgentRun();
    const decide = (): Promise<Decision> =>
      runs.host.isWatched?.()
        ? run.withdrawal()
        : Promise.resolve({ approved: false, unattended: true, reason: NOBODY_TO_ASK });
    run.session = await runs.start({ kind: 'agent', device, name, approver: { decide } });
    return run;
  }

  /** Whether the present call waits for a decision, or for a paused run to continue. */
  get waitsForPerson(): boolean {
    return this.waitsForResume || this.session.control.awaitsDecision;
  }

  /** Reads the screen, also while the run is paused. */
  look(call: AbortSignal): Promise<CallResult> {
    return this.during(call, async () => ({ frame: await this.session.observe() }));
  }

  act({ action, imageWidth }: ActionCall, host: HostIo, call: AbortSignal): Promise<CallResult> {
    const { session } = this;
    return this.during(call, async () => {
      await this.waitWhilePaused(call);
      // It was chosen before the person intervened, or by an index from another run.
      if (session.control.hasInterventions || (!this.shown && namingOf(action).index !== undefined))
        return { frame: await session.observe() };
      const seen = this.shown && !namesByWords(action) ? this.shown : await session.observe();
      call.throwIfAborted();
      const onDevice = imageWidth ? inDevicePixels(action, imageWidth / seen.screen.width) : action;
      const step = await session.act({ action: onDevice, by: 'planner', seen, host });
      if (step.status !== 'withdrawn') await session.control.stepTaken();
      return { step, frame: step.frame };
    });
  }

  /** Nothing that the agent says makes the run `passed`. Only the checks that it asks for do. */
  async conclude(
    { success = true, reason = '' }: ActionOf<'done'>,
    expect: string[],
    call: AbortSignal,
  ): Promise<FinalResult> {
    const { session } = this;
    await abortable(this.waitWhilePaused(call), session.signals.interrupt);
    if (!success)
      return session.end({ outcome: 'failed', reason: reason || 'The agent gave up, and gave no reason.' });
    const checks = expect.map((text) => ({ text: session.secrets.mask(text), is: 'visible' as const }));
    const verified = evaluateChecks(session, checks).then((outcomes) =>
      recordClaim(session, reason, outcomes),
    );
    return session.end(await verified.catch(resultOfError));
  }

  /** An action that is in progress is stopped. */
  leave(why: string): Promise<FinalResult> {
    if (!this.call) return this.session.end({ outcome: 'unverified', reason: why });
    this.session.signals.abort(stopped(why));
    return this.session.ended;
  }

  /** An error ends the run, and the agent is told how. A call that it has cancelled ends nothing. */
  private async during(
    call: AbortSignal,
    work: () => Promise<Omit<CallResult, 'interventions'>>,
  ): Promise<CallResult> {
    const { session } = this;
    this.call = call;
    try {
      const turn = await work();
      // An agent that has given up on the call sees neither the screen nor the interventions.
      call.throwIfAborted();
      this.shown = turn.frame;
      return { ...turn, interventions: session.control.takeInterventions() };
    } catch (error) {
      if (call.aborted && error === call.reason) throw error;
      const { outcome, reason, problem } = await session.end(resultOfError(error));
      const ended = `The run ${session.id} has ended as ${outcome}.`;
      if (problem) throw TapwardenError.fromProblem({ ...problem, message: explain(problem), next: ended });
      throw new TapwardenError(outcome === 'failed' ? 'GOAL_FAILED' : 'STOPPED', reason, ended);
    } finally {
      this.call = undefined;
    }
  }

  /** Resolves when the agent gives up on its call, so that a later approval does not start the action. */
  private async withdrawal(): Promise<Decision> {
    if (this.call?.aborted === false) await once(this.call, 'abort');
    return { approved: false, withdrawn: true, unattended: true };
  }

  private async waitWhilePaused(call: AbortSignal): Promise<void> {
    this.waitsForResume = true;
    await abortable(this.session.waitWhilePaused(), call).finally(() => (this.waitsForResume = false));
  }
}

/** Such a target is looked for on the screen as it is now, which the agent may not have seen. */
function namesByWords(action: DeviceAction): boolean {
  const { index, id, text } = namingOf(action);
  const label = definitionOf(action.action).targetKind === 'pointer' ? text : undefined;
  return index === undefined && (id ?? label) !== undefined;
}
