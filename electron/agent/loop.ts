import { type Action, type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { isOurTrouble, TapwardenError } from '../../shared/errors';
import type { Ending } from '../../shared/runs/events';
import type { Check } from '../../shared/screen/checks';
import { fingerprint, pageKey } from '../../shared/screen/current';
import type { Frame, Screen } from '../../shared/screen/model';
import { count } from '../../shared/words';
import type { Gate, Proposal, StepResult } from '../actions/gate';
import type { Journal } from '../runs/journal';
import { Guards } from './guards';
import type { Feedback, Move, Planner } from './planner';
import type { Steering } from './steering';
import { endingAfter, verdictOn, verify } from './verdict';

export interface Pursuit {
  planner: Planner;
  gate: Gate;
  steering: Steering;
  journal: Journal;
  signal: AbortSignal;
  conceal: (text: string) => string;
  maxSteps: number;
  /** After how many steps without progress a guard speaks up. */
  stuckThreshold: number;
  /** Judged on the final screen. */
  checks: Check[];
  /** Opened before the planner starts. */
  app?: string;
  /** The one folder of this computer that a planner may read and write. */
  folder: string;
}

type Proposed<Which extends Action> = Extract<Move, { action: Action }> & { action: Which };

/** Observe, propose, approve, act, settle and feed back, until done or a limit. Never throws. */
export async function pursueGoal(pursuit: Pursuit): Promise<Ending> {
  try {
    return await new Loop(pursuit).run();
  } catch (thrown) {
    return endingAfter(pursuit.signal.aborted ? pursuit.signal.reason : thrown, pursuit.conceal);
  }
}

class Loop {
  private readonly guards: Guards;
  private frame!: Frame;
  private feedback?: Feedback;
  private advice?: string;
  /** Why the planner's last action failed, if that was no fault of the app's. */
  private trouble?: TapwardenError;
  private checksHeld = 0;
  private steps = 0;

  constructor(private readonly pursuit: Pursuit) {
    this.guards = new Guards(pursuit.stuckThreshold);
  }

  async run(): Promise<Ending> {
    const ending = await this.pursue();
    if (ending.outcome === 'failed' && this.trouble) throw this.trouble;
    return ending;
  }

  private async pursue(): Promise<Ending> {
    const { app, maxSteps } = this.pursuit;
    await this.observe();
    if (app !== undefined) {
      const opened = await this.submit({ action: { action: 'launch', package: app }, by: 'person' });
      if (opened.status === 'refused') throw opened.error;
    }
    while (this.steps < maxSteps) {
      const ending = await this.turn();
      if (ending) return ending;
    }
    return {
      outcome: 'failed',
      reason: `The limit of ${count(maxSteps, 'step')} was reached before the goal.`,
    };
  }

  private async turn(): Promise<Ending | undefined> {
    const { planner, gate, steering, journal, signal } = this.pursuit;
    await this.yieldToPerson();
    const { frame, feedback, advice } = this;
    const news = steering.takeNews();
    if (news.length > 0) this.guards.forget();
    this.feedback = this.advice = undefined;
    const move = await gate.whileThinking(frame, () =>
      planner.next({ frame, feedback, news, advice, signal }),
    );
    await this.yieldToPerson();

    if ('check' in move) {
      const { failure } = await verify(move.check, this.frame, { journal, gate, observe: this.observe });
      this.checksHeld++;
      return failure;
    }
    if (steering.hasNews || fingerprint(this.frame.screen) !== fingerprint(frame.screen)) {
      this.feedback = { status: 'withdrawn', words: '', message: '' };
      return undefined;
    }
    const { action } = move;
    if (action.action === 'done') return this.finish({ ...move, action });
    return action.action === 'ask_user' ? this.askUser({ ...move, action }) : this.act({ ...move, action });
  }

  private async act(move: Proposed<DeviceAction>): Promise<Ending | undefined> {
    const { planner, steering, journal, folder } = this.pursuit;
    const before = this.frame.screen;
    const result = await this.submit({ ...move, by: 'planner', host: { folder } });
    const { status, words, message, edited } = result;
    if (status === 'refused' && result.error.code === 'LIMIT_REACHED') throw result.error;
    this.trouble = status === 'refused' && isOurTrouble(result.error.code) ? result.error : undefined;
    this.feedback = {
      status,
      words,
      message,
      edited,
      code: status === 'refused' ? result.error.code : undefined,
    };
    if (status === 'withdrawn') return undefined;
    this.steps++;
    await steering.stepTaken();
    if (!planner.needsGuards) return undefined;

    const { screen } = this.frame;
    const changedScreen = screen.doubtful === true || fingerprint(screen) !== fingerprint(before);
    // Without elements, only the picture tells one page from another.
    const page = screen.doubtful && before.elements.length === 0 ? String(this.steps) : pageKey(before);
    const alarm = this.guards.after({
      action: move.action.action,
      words,
      page,
      changedScreen,
      failed: status !== 'ok',
    });
    if (!alarm) return undefined;
    this.advice = `${alarm.finding} ${alarm.hint}`;
    if (!alarm.isHopeless)
      return journal.record({ type: 'noted', about: 'guard', text: this.advice }).then(() => undefined);
    const stuck = `The agent is stuck, and hints have not helped. ${alarm.finding}`;
    if (!steering.isAttended) return { outcome: 'failed', reason: stuck };
    this.guards.forget();
    await steering.askForHelp(stuck);
    await this.observe();
    return undefined;
  }

  private async askUser(move: Proposed<Extract<Action, { action: 'ask_user' }>>): Promise<undefined> {
    const { steering } = this.pursuit;
    const { question } = move.action;
    const words = await this.recordOwn(move, steering.isAttended, '');
    if (!steering.isAttended) {
      throw new TapwardenError(
        'STOPPED',
        `The agent asks "${question}", and there is nobody to ask.`,
        'Run it in a terminal or the window.',
      );
    }
    await steering.askForHelp(question);
    await this.observe();
    this.feedback = { status: 'ok', words, message: 'The engineer has seen it.' };
  }

  private async finish(move: Proposed<Extract<Action, { action: 'done' }>>): Promise<Ending> {
    const { journal, gate, checks, conceal } = this.pursuit;
    const { success = true } = move.action;
    const reason = conceal(move.action.reason ?? '');
    await this.recordOwn({ ...move, action: { ...move.action, reason } }, success, reason);
    if (!success) return { outcome: 'failed', reason: reason || 'The planner gave up, and gave no reason.' };
    return verdictOn(reason, checks, this.checksHeld, { journal, gate, observe: this.observe });
  }

  /** A step that never reaches the device, and so passes no gate. Gives its words. */
  private async recordOwn(
    { action, think }: Proposed<Action>,
    ok: boolean,
    message: string,
  ): Promise<string> {
    const { journal, conceal } = this.pursuit;
    const [step, words] = [journal.nextStep(), definitionOf(action.action).inWords(action, '')];
    this.steps++;
    await journal.record({
      type: 'proposed',
      step,
      by: 'planner',
      action,
      words,
      think: think && conceal(think),
      needsDecision: false,
    });
    await journal.record({ type: 'action_finished', step, ok, message });
    return words;
  }

  /** While the run was held, the person may have used the phone itself. */
  private async yieldToPerson(): Promise<void> {
    const { steering, signal } = this.pursuit;
    signal.throwIfAborted();
    let isOutdated = (await steering.checkpoint()) || steering.hasNews;
    while (isOutdated) {
      await this.observe();
      isOutdated = await steering.checkpoint();
    }
  }

  private async submit(proposal: Proposal): Promise<StepResult> {
    const { gate, steering } = this.pursuit;
    const result = await steering.inTurn(() => gate.submit({ ...proposal, seen: this.frame.screen }));
    this.frame = result.frame;
    return result;
  }

  private readonly observe = async (ready?: (screen: Screen) => boolean): Promise<Frame> =>
    (this.frame = await this.pursuit.steering.inTurn(() => this.pursuit.gate.observe(ready)));
}
