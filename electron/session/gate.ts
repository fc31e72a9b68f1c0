import { abortable } from '#shared/abort';
import { definitionOf } from '#shared/actions/catalogue';
import { explain, newError, TapwardenError } from '#shared/errors';
import type { Frame } from '#shared/screen/model';
import type { ActionResult, ResolvedTarget } from '../actions/executor';
import { execute } from '../actions/executors';
import type { Prepared } from '../actions/prepare';
import { refreshTarget } from '../actions/target';
import { actionKey } from './action-key';
import type { Approval, Approved } from './approval';
import { executionContext } from './execution-context';
import { isDisconnect } from './reconnector';
import { NO_SCREEN } from './screen/current-screen';
import type { Proposal, StepContext, StepResult } from './step';
import { formatChange, startOf } from './step-text';

/** They send nothing, so a crash may end them early. */
const WAITS = ['wait', 'wait_for_content'];

/**
 * One action on its way to the device. Every action of every kind of run passes these five stages.
 * A refusal is returned. Stop, and an error of the device, are thrown.
 */
export class Gate {
  private seen = NO_SCREEN;
  private step = 0;
  /** How far the step has come, for when it fails. */
  private progress: { isStarted?: boolean; effect?: ActionResult; after?: Frame } = {};

  constructor(
    private readonly context: StepContext,
    private readonly approval: Approval,
    private readonly proposal: Proposal,
  ) {}

  async run(): Promise<StepResult> {
    const resolved = await this.resolve();
    const decision = await this.approval.decide(this.step, this.proposal, resolved, this.seen);
    const { words, edited } = decision;
    if (decision.status === 'refused') return this.fail(decision.error, { words, edited });
    if (decision.status !== 'approved') {
      const { status, reason: message, risk } = decision;
      // The person may have used the device while they decided.
      return { status, words, message, risk, frame: await this.context.screen.observe() };
    }
    try {
      const scene = await this.confirm(decision);
      const effect = await this.execute(decision, scene);
      return { status: 'ok', words, edited, ...(await this.record(decision, scene, effect)) };
    } catch (error) {
      return this.fail(error, { words, edited });
    }
  }

  /** Finds the target on the screen on which the action was chosen. */
  private async resolve(): Promise<Prepared | TapwardenError> {
    const { screen, secrets, signals, policy, log } = this.context;
    const { action, seen } = this.proposal;
    signals.interrupt.throwIfAborted();
    await abortable(secrets.load(), signals.stop);
    if (seen) await screen.use(seen);
    // A single command that does not need the screen does not read it.
    this.seen =
      seen?.screen ??
      (definitionOf(action.action).targetKind === 'device' ? NO_SCREEN : await screen.forAction(action));
    await policy.reload();
    this.step = log.nextStep();
    return this.approval.resolve(action, this.seen).catch((error: unknown) => {
      signals.stop.throwIfAborted();
      return TapwardenError.from(error);
    });
  }

  /** Makes sure that the target is still there, that the approval still covers it, and that the app has not crashed. */
  private async confirm(approved: Approved): Promise<ResolvedTarget> {
    const { evidence, policy, reconnector, signals } = this.context;
    // This may take a while, so the target is confirmed after it.
    if (evidence) await abortable(evidence.beforeAction(approved.action, this.seen), signals.stop);
    const [scene] = await Promise.all([
      reconnector.retry(() => this.currentTarget(approved)),
      policy.reload(),
    ]);
    this.approval.checkAgain(approved, scene);
    if (evidence) await abortable(evidence.ruleOutCrash(scene.screen), signals.stop);
    signals.interrupt.throwIfAborted();
    return scene;
  }

  private async execute(approved: Approved, scene: ResolvedTarget): Promise<ActionResult> {
    const { context, step, progress } = this;
    const { action } = approved;
    await context.evidence?.actionStarts(step, action, scene);
    await context.log.record({ type: 'action_started', step });
    progress.isStarted = true;
    const signal = WAITS.includes(action.action) ? context.signals.interrupt : context.signals.stop;
    const execution = executionContext(context, this.approval, {
      proposal: this.proposal,
      approved,
      scene,
      signal,
    });
    return (progress.effect = await execute(action, execution));
  }

  /** Waits for the screen to settle, verifies the effect, and logs both. */
  private async record(
    approved: Approved,
    { screen: before }: ResolvedTarget,
    effect: ActionResult,
  ): Promise<Pick<StepResult, 'message' | 'output' | 'frame'>> {
    const { device, reconnector, log, screen, secrets, reaction, evidence } = this.context;
    const { output, path, confirm } = effect;
    // If the device acknowledged the whole action, a disconnect now does not make its result uncertain.
    const frame = await (device.hasUnconfirmedInput
      ? this.readAfter(effect)
      : reconnector.retry(() => this.readAfter(effect)));
    this.progress.after = frame;
    device.confirmInput?.();
    const confirmed = confirm && (await reconnector.retry(async () => confirm(frame.screen)));
    const message =
      confirmed ?? (output ? startOf(output, secrets.mask) : formatChange(before, frame.screen));
    await log.record({ type: 'action_finished', step: this.step, ok: true, message, path });
    await screen.record(frame);
    reaction.actionEnded(approved.action, actionKey(approved, this.seen), before, frame.screen);
    await evidence?.afterAction(before, frame.screen);
    return { message, output, frame };
  }

  private async fail(thrown: unknown, described: Pick<StepResult, 'words' | 'edited'>): Promise<StepResult> {
    const { signals, log, secrets, reconnector, screen, evidence } = this.context;
    const { isStarted, effect: { output, path } = {}, after } = this.progress;
    signals.stop.throwIfAborted();
    if (!isStarted) signals.interrupt.throwIfAborted();
    const disconnect = isStarted && isDisconnect(thrown) ? thrown : undefined;
    const error = disconnect ? interrupted() : TapwardenError.from(thrown);
    const message = `${explain(error)} ${output ? startOf(output, secrets.mask) : ''}`.trim();
    await log.record({
      type: 'action_finished',
      step: this.step,
      ok: false,
      message,
      code: error.code,
      path,
    });
    if (error.kind !== 'refused' && error !== signals.interrupt.reason) throw error;
    const frame = disconnect
      ? await reconnector.waitForDevice(disconnect).then(() => screen.observe())
      : await screen.record(after ?? (await reconnector.retry(() => this.readAfter({}))));
    await evidence?.afterAction(this.seen, frame.screen);
    signals.interrupt.throwIfAborted();
    return { status: 'refused', ...described, message, output, error, frame };
  }

  private async currentTarget({ action, target }: Approved): Promise<ResolvedTarget> {
    const { seen, context } = this;
    const { targetKind } = definitionOf(action.action);
    if (!this.proposal.seen) return { screen: seen, target };
    if (targetKind === 'nothing') await context.screen.keepAwake();
    if (targetKind === 'nothing' || targetKind === 'device') return { screen: seen, target };
    const screen = await context.screen.forAction(action, seen);
    return { screen, target: refreshTarget(action, target, seen, screen) };
  }

  private async readAfter({ settled, ready }: ActionResult): Promise<Frame> {
    const {
      screen: { reader },
      signals: { stop },
    } = this.context;
    if (this.seen === NO_SCREEN) return { screen: NO_SCREEN };
    return settled ? reader.frameOf(settled, stop) : reader.observe(stop, ready);
  }
}

const interrupted = (): TapwardenError =>
  newError.ACTION_INTERRUPTED(
    'The device disconnected during this action, which may or may not have reached it.',
    'It was not sent again. Look at the screen to see what arrived.',
  );
