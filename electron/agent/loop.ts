import { type Action, type ActionOf, definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { newError, TapwardenError } from '#shared/errors';
import type { RunResult } from '#shared/runs/events';
import type { Check } from '#shared/screen/checks';
import { fingerprint, pageKey } from '#shared/screen/current';
import type { Screen } from '#shared/screen/model';
import { count } from '#shared/text';
import { rewriteTexts } from '../masking/texts';
import { verifyClaim } from '../session/assertions';
import { isDeviceLimit, resultOfError } from '../session/outcome';
import type { RunSession } from '../session/run-session';
import type { StepResult } from '../session/step';
import type { AgentConfig } from './config';
import { LoopDetector } from './loop-detection';
import type { Feedback, Planner, PlannerOutput, PlannerSession } from './planner';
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
  private feedback?: Feedback;
  private advice?: string;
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
  }

  async run(): Promise<RunResult> {
    const { session } = this;
    const { app, maxSteps = this.agent.agentConfig.maxSteps } = this.goal;
    const seen = await session.observe();
    if (app !== undefined) {
      const opened = await session.act({ action: { action: 'launch', package: app }, by: 'person', seen });
      if (opened.status === 'refused') throw opened.error;
    }
    let result: RunResult | undefined;
    while (!result && this.steps < maxSteps) result = await this.turn();
    result ??= {
      outcome: 'failed',
      reason: `The limit of ${count(maxSteps, 'step')} was reached before the goal.`,
    };
    if (result.outcome === 'failed' && this.deviceLimit) throw this.deviceLimit;
    return result;
  }

  private async turn(): Promise<RunResult | undefined> {
    const { planner, session } = this;
    const { control, signals } = session;
    await this.yieldToPerson();
    const [{ frame }, { feedback, advice }] = [session, this];
    const interventions = control.takeInterventions();
    if (interventions.length > 0) this.loopDetector.forget();
    this.feedback = this.advice = undefined;
    const move = await session.screen.reader.whilePlanning(frame.screen, signals.stop, () =>
      planner.next({ frame, feedback, interventions, advice, signal: signals.interrupt }),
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
    this.steps++;
    await session.control.stepTaken();
    return this.planner.needsLoopDetection ? this.detectLoop(move.action, seen.screen, result) : undefined;
  }

  private async detectLoop(
    { action }: DeviceAction,
    before: Screen,
    { status, words, frame: { screen } }: StepResult,
  ): Promise<RunResult | undefined> {
    const { control, log } = this.session;
    const changedScreen = screen.doubtful === true || fingerprint(screen) !== fingerprint(before);
    // Without elements, only the screenshot distinguishes one page from another.
    const page = screen.doubtful && before.elements.length === 0 ? String(this.steps) : pageKey(before);
    const warning = this.loopDetector.after({ action, words, page, changedScreen, failed: status !== 'ok' });
    if (!warning) return undefined;
    this.advice = `${warning.finding} ${warning.hint}`;
    if (!warning.isFinal)
      return log.record({ type: 'noted', about: 'guard', text: this.advice }).then(() => undefined);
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

  private async finish(move: Proposed<ActionOf<'done'>>): Promise<RunResult> {
    const { success = true, reason = '' } = move.action;
    await this.recordOwnStep({ ...move, action: { ...move.action, reason } }, success, reason);
    if (!success) return { outcome: 'failed', reason: reason || 'The planner gave up, and gave no reason.' };
    return verifyClaim(this.session, reason, this.goal.checks ?? [], this.checksPassed);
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
