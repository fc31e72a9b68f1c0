import { abortable } from '../../../shared/abort';
import { type ActionOf, definitionOf, type DeviceAction } from '../../../shared/actions/catalogue';
import { explain, stopped, TapwardenError } from '../../../shared/errors';
import type { Ending } from '../../../shared/runs/events';
import type { Frame } from '../../../shared/screen/model';
import type { Decision, Question } from '../../actions/approval';
import type { Host } from '../../actions/executor';
import type { StepResult } from '../../actions/gate';
import { literalPlanner } from '../../agent/literal/literal-planner';
import type { News } from '../../agent/planner';
import { endingAfter, verdictOn } from '../../agent/verdict';
import type { Device } from '../../devices/device';
import type { Core } from '../core';
import { type LiveRun, type RunHooks, type RunResult, type Stage, startRun } from '../stage';

const NOBODY_TO_ASK =
  'Only a person can approve it, and no Tapwarden window is open. Ask the user to open Tapwarden, and call again.';

/** Where an outside agent's runs are shown and decided on. */
export interface Supervisor {
  /** Whether a person can see a question now. */
  isWatched: () => boolean;
  start: (device: string, begin: (hooks: RunHooks) => Promise<LiveRun>) => Promise<LiveRun>;
}

/** For a process with no window. */
export const unsupervised = (signal: AbortSignal): Supervisor => ({
  isWatched: () => false,
  start: (_, begin) =>
    begin({ signal, decide: () => Promise.resolve({ approved: false }), onEvent: () => undefined }),
});

/** What came of one call. Without a step, the action was not proposed. */
export interface Turn {
  step?: StepResult;
  frame: Frame;
  news: News[];
}

/** An outside agent's work on one device: a run like any other, whose proposals come as calls. */
export class AgentRun {
  /** The screen that the agent was last given, to which its indices refer. */
  private shown?: Frame;
  /** The screen that the log has last, which is a later one if the agent gave up on a call. */
  private logged?: Frame;
  private call?: AbortSignal;
  /** Whether the present call waits for a decision, or for a held run to go on. */
  waitsForPerson = false;
  private readonly leaving = new AbortController();
  private finish!: (ending: Ending) => void;
  private stage!: Stage;
  private live!: LiveRun;

  static async start(core: Core, device: Device, agent: string, supervisor: Supervisor): Promise<AgentRun> {
    const run = new AgentRun();
    const header = { kind: 'agent', goal: `Driven by ${agent}`, ask: 'risky' } as const;
    let begin: () => void;
    const begun = new Promise<undefined>((resolve) => (begin = () => resolve(undefined)));
    run.live = await supervisor.start(device.id, (hooks) => {
      const stop = (): void => run.leaving.abort(hooks.signal.reason);
      if (hooks.signal.aborted) stop();
      hooks.signal.addEventListener('abort', stop);
      const decide = (question: Question): Promise<Decision> =>
        supervisor.isWatched()
          ? run.whileWanted(hooks.decide(question))
          : Promise.resolve({ approved: false, unattended: true, reason: NOBODY_TO_ASK });
      const booking = {
        device,
        header,
        choice: literalPlanner,
        hooks: { ...hooks, decide, signal: run.leaving.signal },
      };
      return startRun(core, booking, (stage) => {
        begin();
        return run.serve(stage).finally(() => hooks.signal.removeEventListener('abort', stop));
      });
    });
    // The run ends before it is served if the device cannot be prepared, or at Stop.
    const ending = await Promise.race([begun, run.live.ended]);
    if (ending) throw ending.problem ? TapwardenError.fromProblem(ending.problem) : stopped(ending.reason);
    return run;
  }

  get id(): string {
    return this.live.id;
  }

  get ended(): Promise<RunResult> {
    return this.live.ended;
  }

  get isHeld(): boolean {
    return this.stage.steering.isHeld;
  }

  /** Reads the screen. It does so while the run is held too. */
  look(call: AbortSignal): Promise<Turn> {
    return this.during(call, async () => ({
      frame: await this.observe(),
    }));
  }

  act(action: DeviceAction, host: Host, call: AbortSignal): Promise<Turn> {
    const { gate, steering, journal } = this.stage;
    return this.during(call, async () => {
      await this.forPerson(steering.checkpoint(), call);
      // It was chosen before the person stepped in, or by an index from another run.
      if (steering.hasNews || (!this.shown && 'index' in action && action.index !== undefined))
        return { frame: await this.observe() };
      const seen = this.shown && !namesByWords(action) ? this.shown : await this.observe();
      if (seen !== this.logged) await journal.recordFrame(seen);
      const step = await steering.inTurn(() => {
        call.throwIfAborted();
        return gate.submit({ action, by: 'planner', seen: seen.screen, host });
      });
      if (step.status !== 'withdrawn') await steering.stepTaken();
      return { step, frame: step.frame };
    });
  }

  /** Nothing that the agent says makes the run `passed`; only what it asks to have checked does. */
  async conclude(
    { success = true, reason = '' }: ActionOf<'done'>,
    expect: string[],
    call: AbortSignal,
  ): Promise<RunResult> {
    const { journal, gate, conceal, steering } = this.stage;
    await abortable(this.forPerson(steering.checkpoint(), call), this.stage.alarm.signal);
    const checks = expect.map((text) => ({ text: conceal(text), is: 'visible' as const }));
    const ending: Ending = success
      ? await verdictOn(conceal(reason), checks, 0, { journal, gate, observe: this.observe }).catch(
          (error: unknown) => endingAfter(error, conceal),
        )
      : { outcome: 'failed', reason: conceal(reason) || 'The agent gave up, and gave no reason.' };
    this.finish(ending);
    return this.ended;
  }

  /** An action that is under way is stopped. */
  leave(why: string): Promise<RunResult> {
    if (this.call) this.leaving.abort(stopped(why));
    else this.finish({ outcome: 'unverified', reason: why });
    return this.ended;
  }

  private serve(stage: Stage): Promise<Ending> {
    const { signal } = (this.stage = stage).alarm;
    return new Promise((finish) => {
      this.finish = finish;
      const cutShort = (): void => finish(endingAfter(signal.reason, stage.conceal));
      if (signal.aborted) cutShort();
      signal.addEventListener('abort', cutShort);
    });
  }

  /** Trouble ends the run, and the agent is told how. A call that it has cancelled ends nothing. */
  private async during(call: AbortSignal, work: () => Promise<Omit<Turn, 'news'>>): Promise<Turn> {
    this.call = call;
    try {
      const turn = await work();
      this.logged = turn.frame;
      // An agent that has given up on the call sees neither the screen nor the news.
      call.throwIfAborted();
      this.shown = turn.frame;
      return { ...turn, news: this.stage.steering.takeNews() };
    } catch (error) {
      if (call.aborted && error === call.reason) throw error;
      this.finish(endingAfter(error, this.stage.conceal));
      const { outcome, reason, problem } = await this.ended;
      const ended = `The run ${this.id} has ended as ${outcome}.`;
      if (problem) throw TapwardenError.fromProblem({ ...problem, message: explain(problem), next: ended });
      throw new TapwardenError(outcome === 'failed' ? 'GOAL_FAILED' : 'STOPPED', reason, ended);
    } finally {
      this.call = undefined;
    }
  }

  /** An approval that comes after the agent has given up on its call must not set the action off. */
  private whileWanted(decision: Promise<Decision>): Promise<Decision> {
    const gone = { approved: false, withdrawn: true, unattended: true };
    return this.call ? this.forPerson(decision, this.call).catch(() => gone) : Promise.resolve(gone);
  }

  private forPerson<T>(answer: Promise<T>, call: AbortSignal): Promise<T> {
    this.waitsForPerson = true;
    return abortable(answer, call).finally(() => (this.waitsForPerson = false));
  }

  private readonly observe: Stage['gate']['observe'] = async (ready) =>
    (this.logged = await this.stage.steering.inTurn(() => this.stage.gate.observe(ready)));
}

/** Such a target is looked for on the screen as it is now, which the agent may not have seen. */
const namesByWords = (action: DeviceAction): boolean =>
  !('index' in action && action.index !== undefined) &&
  (('id' in action && action.id !== undefined) ||
    (definitionOf(action.action).aim === 'pointer' && 'text' in action && action.text !== undefined));
