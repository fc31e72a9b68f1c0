import { type Action, type ActionOf, definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { newError, TapwardenError } from '#shared/errors';
import type { RunResult } from '#shared/runs/events';
import type { Check } from '#shared/screen/checks';
import { fingerprint } from '#shared/screen/current';
import type { Frame } from '#shared/screen/model';
import { count } from '#shared/text';
import { rewriteTexts } from '../masking/texts';
import { isDeviceLimit, resultOfError } from '../session/outcome';
import type { RunSession } from '../session/run-session';
import type { StepResult } from '../session/step';
import { ClaimReview } from './claim-review';
import type { AgentConfig } from './config';
import { LoopDetector, summaryOf } from './loop-detection';
import type { Feedback, Planner, PlannerInput, PlannerOutput, PlannerSession } from './planner';
import { taskOf } from './task';

export interface Agent {
  plannerSession: PlannerSession;
  agentConfig: AgentConfig;
  /** The one folder of this computer that a planner may read and write. */
  folder: string;
}

export interface Goal {
  goal: string;
  /** Run on the final screen. */
  checks?: Check[];
  app?: string;
  maxSteps?: number;
}

type Proposed<Which extends Action> = Extract<PlannerOutput, { action: Action }> & { action: Which };

/** Never throws. */
export async function runGoal(session: RunSession, agent: Agent, goal: Goal): Promise<RunResult> {
  const signal = session.signals.interrupt;
  return new AgentLoop(session, agent, goal)
    .run()
    .catch((thrown: unknown) => resultOfError(signal.aborted ? signal.reason : thrown));
}

class AgentLoop {
  private readonly planner: Planner;
  private readonly loopDetector: LoopDetector;
  private readonly claimReview: ClaimReview;
  private readonly maxSteps: number;
  private feedback?: Feedback;
  private warning?: Pick<PlannerInput, 'advice' | 'isStuck'>;
  /** Why the planner's last action failed, if a limit of the device was the cause. */
  private deviceLimit?: TapwardenError;
  private checksPassed = 0;
  private steps = 0;

  constructor(
    private readonly session: RunSession,
    private readonly agent: Agent,
    private readonly goal: Goal,
  ) {
    this.planner = agent.plannerSession.plan(
      taskOf(session, session.acceptText(goal.goal), goal.checks ?? []),
    );
    this.loopDetector = new LoopDetector(agent.agentConfig.stuckThreshold);
    this.claimReview = new ClaimReview(session, this.planner, goal.checks ?? []);
    this.maxSteps = goal.maxSteps ?? agent.agentConfig.maxSteps;
  }

  async run(): Promise<RunResult> {
    const { session, maxSteps } = this;
    const { app } = this.goal;
    const seen = await session.observe();
    if (app !== undefined) {
      const opened = await session.act({ action: { action: 'launch', package: app }, by: 'person', seen });
      if (opened.status === 'refused') throw opened.error;
    }
    let result: RunResult | undefined;
    while (!result && this.steps < maxSteps) result = await this.turn();
    result ??= {
      outcome: 'failed',
      reason:
        `The limit of ${count(maxSteps, 'step')} was reached before the goal. ${this.claimReview.objection ?? ''}`.trim(),
    };
    if (result.outcome === 'failed' && this.deviceLimit) throw this.deviceLimit;
    return result;
  }

  private async turn(): Promise<RunResult | undefined> {
    const { planner, session } = this;
    const { control, signals } = session;
    await this.yieldToPerson();
    const [{ frame }, { feedback, warning }] = [session, this];
    const interventions = control.takeInterventions();
    if (interventions.length > 0) this.loopDetector.forget();
    if (interventions.some(({ kind }) => kind !== 'hint')) this.claimReview.deviceUsed();
    this.feedback = this.warning = undefined;
    const move = await session.screen.reader.whilePlanning(frame.screen, signals.stop, () =>
      planner.next({ frame, feedback, interventions, ...warning, signal: signals.interrupt }),
    );
    await this.yieldToPerson();

    if ('check' in move) {
      this.checksPassed++;
      return session.check(move.check);
    }
    if (control.hasInterventions || fingerprint(session.frame.screen) !== fingerprint(frame.screen)) {
      this.feedback = { status: 'withdrawn', words: '', message: '' };
      return undefined;
    }
    const { action } = move;
    if (action.action === 'done') return this.finish({ ...move, action });
    return action.action === 'ask_user' ? this.askUser({ ...move, action }) : this.act({ ...move, action });
  }

  private async act(move: Proposed<DeviceAction>): Promise<RunResult | undefined> {
    const { session } = this;
    const seen = session.frame;
    const result = await session.act({ ...move, by: 'planner', seen, host: { folder: this.agent.folder } });
    const { status, words, message, edited } = result;
    const error = status === 'refused' ? result.error : undefined;
    if (error?.code === 'LIMIT_REACHED') throw error;
    this.deviceLimit = error && isDeviceLimit(error) ? error : undefined;
    this.feedback = { status, words, message, edited, code: error?.code };
    if (status === 'withdrawn') return undefined;
    if (status === 'ok') this.claimReview.deviceUsed(move.action.action);
    this.steps++;
    await session.control.stepTaken();
    return this.planner.needsLoopDetection ? this.detectLoop(move.action, seen, result) : undefined;
  }

  private async detectLoop(
    action: DeviceAction,
    before: Frame,
    result: StepResult,
  ): Promise<RunResult | undefined> {
    const { control, log } = this.session;
    const warning = this.loopDetector.after(summaryOf(action, before, result));
    if (!warning) return undefined;
    const advice = `${warning.finding} ${warning.hint}`;
    this.warning = { advice, isStuck: true };
    if (!warning.isFinal)
      return log.record({ type: 'noted', about: 'guard', text: advice }).then(() => undefined);
    const stuck = `The agent is stuck, and hints have not helped. ${warning.finding}`;
    if (!control.isAttended) return { outcome: 'failed', reason: stuck };
    this.loopDetector.forget();
    await control.askForHelp(stuck);
    await this.session.observe();
    return undefined;
  }

  private async askUser(move: Proposed<ActionOf<'ask_user'>>): Promise<undefined> {
    const { control } = this.session;
    const { question } = move.action;
    const words = await this.recordOwnStep(move, control.isAttended, '');
    if (!control.isAttended) {
      throw newError.STOPPED(
        `The agent asks "${question}", and there is nobody to ask.`,
        'Run it in a terminal or the window.',
      );
    }
    await control.askForHelp(question);
    await this.session.observe();
    this.feedback = { status: 'ok', words, message: 'The engineer has seen it.' };
  }

  private async finish(move: Proposed<ActionOf<'done'>>): Promise<RunResult | undefined> {
    const { success = true, reason = '' } = move.action;
    const words = await this.recordOwnStep({ ...move, action: { ...move.action, reason } }, success, reason);
    if (!success) return { outcome: 'failed', reason: reason || 'The planner gave up, and gave no reason.' };
    const result = await this.claimReview.judge(reason, this.checksPassed, this.steps < this.maxSteps);
    if (result) return result;
    const { objection = '' } = this.claimReview;
    this.feedback = { status: 'refused', words, message: objection };
    this.warning = {
      advice: `Your "done" was not accepted. ${objection} Finish what is missing. If the app is at fault, say done with success false.`,
    };
    return undefined;
  }

  /** A step that never reaches the device, and so does not pass the gate. Returns its description. */
  private async recordOwnStep(
    { action, think }: Proposed<Action>,
    ok: boolean,
    message: string,
  ): Promise<string> {
    const { log, secrets } = this.session;
    // The description is shortened, which could leave half of a secret.
    const [step, words] = [
      log.nextStep(),
      definitionOf(action.action).format(rewriteTexts(action, secrets.mask), ''),
    ];
    this.steps++;
    await log.record({ type: 'proposed', step, by: 'planner', action, words, think, needsDecision: false });
    await log.record({ type: 'action_finished', step, ok, message });
    return words;
  }

  /** While the run was paused, the person may have used the device itself. */
  private async yieldToPerson(): Promise<void> {
    const { control, signals } = this.session;
    signals.interrupt.throwIfAborted();
    let isOutdated = (await control.waitWhilePaused()) || control.hasInterventions;
    while (isOutdated) {
      await this.session.observe();
      isOutdated = await control.waitWhilePaused();
    }
  }
}
