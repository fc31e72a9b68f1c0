import { abortable } from '../../shared/abort';
import { type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { explain, TapwardenError } from '../../shared/errors';
import type { Ask } from '../../shared/runs/events';
import { type Frame, type Screen } from '../../shared/screen/model';
import type { Journal } from '../runs/journal';
import { executionContext } from './context';
import type { Effect, Host, Output, Scene } from './executor';
import { execute } from './executors';
import { isDrop, type Link } from './link';
import type { Observer } from './observer';
import { needsDecision, riskOf } from './policy';
import { actionInWords, changeInWords, forTheRecord, outlineOf, startOf } from './step-words';
import { refreshTarget, resolveTarget, type Target } from './target';

export interface Proposal {
  action: DeviceAction;
  by: 'planner' | 'person';
  /** The screen that it was chosen on. Without one, the screen as it is now. */
  seen?: Screen;
  think?: string;
  plan?: string[];
  host?: Host;
}

export interface Decision {
  approved: boolean;
  reason?: string;
}

export interface Supervision {
  ask: Ask;
  link: Link;
  /** Waits for a person. Throws `STOPPED` if there is none. */
  decide: (question: { step: number; words: string; risk?: string }) => Promise<Decision>;
}

export type StepResult = { words: string; message: string; output?: Output } & (
  | { status: 'ok'; frame: Frame }
  | { status: 'refused'; frame: Frame; error: TapwardenError }
  | { status: 'rejected'; frame: Frame }
);

const UNSEEN: Screen = {
  app: '',
  window: '',
  width: 0,
  height: 0,
  rotation: 0,
  keyboard: [],
  elements: [],
  nodes: [],
};

/**
 * The one path by which anybody acts on a device: resolve the target, apply the policy, make sure that the
 * target is still current, execute, settle, record. Its user holds the device's lease.
 */
export class Gate {
  constructor(
    private readonly observer: Observer,
    private readonly journal: Journal,
    private readonly signal: AbortSignal,
    private readonly supervision?: Supervision,
  ) {}

  /** Wakes the screen if need be, and records it. */
  async observe(ready?: (screen: Screen) => boolean): Promise<Frame> {
    return this.keep(
      await this.reading(() => this.wake().then(() => this.observer.observe(this.signal, ready))),
    );
  }

  /** A refusal is a result, for the caller to learn from. Trouble with the device, and Stop, are thrown. */
  async submit(proposal: Proposal): Promise<StepResult> {
    const { action } = proposal;
    const { observer, journal, signal } = this;
    const conceal = (text: string): string => observer.secrets.concealer()(text);
    // A verb that has nothing to do with the screen does not pay for reading it.
    const blind = !proposal.seen && definitionOf(action.action).aim === 'device';
    const observe = ({ settled, ready }: Effect = {}): Promise<Frame> =>
      blind
        ? Promise.resolve({ screen: UNSEEN })
        : settled
          ? observer.frameOf(settled, signal)
          : observer.observe(signal, ready);
    const seen = proposal.seen ?? (blind ? UNSEEN : await this.look(action));
    const step = journal.nextStep();
    const resolved = attempt(() => resolveTarget(action, seen));
    const { words, decision } = await this.propose(step, proposal, seen, resolved);
    if (!decision.approved) {
      // The person may have used the phone while they made up their mind.
      return { status: 'rejected', words, message: decision.reason ?? '', frame: await this.observe() };
    }

    let effect: Effect = {};
    let after: Frame | undefined;
    let started = false;
    try {
      if (resolved instanceof TapwardenError) throw resolved;
      const proposed = { screen: seen, target: resolved };
      const scene = proposal.seen ? await this.reading(() => this.current(action, proposed)) : proposed;
      await journal.record({ type: 'action_started', step });
      started = true;
      effect = await execute(action, executionContext(proposal, scene, observer, signal));
      // If the device acknowledged all of the action, a link that drops now casts no doubt on it.
      after = await (observer.device.hasUnconfirmedInput
        ? observe(effect)
        : this.reading(() => observe(effect)));
      observer.device.confirmInput();
      const { output, path, confirm } = effect;
      const message = conceal(
        confirm?.(after.screen) ??
          (output ? startOf(output, conceal) : changeInWords(scene.screen, after.screen)),
      );
      await journal.record({ type: 'action_finished', step, ok: true, message, path });
      return { status: 'ok', words, message, output, frame: await this.keep(after) };
    } catch (thrown) {
      signal.throwIfAborted();
      const link = started && isDrop(thrown) ? this.supervision?.link : undefined;
      const error = link ? interrupted() : TapwardenError.from(thrown);
      const { output, path } = effect;
      const message = conceal(`${explain(error)} ${output ? startOf(output, conceal) : ''}`.trim());
      await journal.record({ type: 'action_finished', step, ok: false, message, code: error.code, path });
      if (error.kind !== 'refused') throw error;
      if (!link)
        return {
          status: 'refused',
          words,
          message,
          output,
          error,
          frame: await this.keep(after ?? (await this.reading(observe))),
        };
      await link.restore(TapwardenError.from(thrown));
      return { status: 'refused', words, message, output, error, frame: await this.observe() };
    }
  }

  private wake(): Promise<void> {
    return this.observer.device.display.wake(this.signal);
  }

  private reading<T>(work: () => Promise<T>): Promise<T> {
    return this.supervision?.link.reading(work) ?? work();
  }

  /** The target on the screen as it is now. Refuses if it is no longer current. */
  private async current(action: DeviceAction, { screen: seen, target }: Scene): Promise<Scene> {
    const { aim } = definitionOf(action.action);
    if (aim === 'nothing') await this.wake();
    if (aim === 'nothing' || aim === 'device') return { screen: seen, target };
    const screen = await this.look(action, seen);
    return { screen, target: refreshTarget(action, target, seen, screen) };
  }

  /** A screen often goes dark while a person decides. A key is left alone, since it may be the power key. */
  private async look({ action }: DeviceAction, seen?: Screen): Promise<Screen> {
    if (action !== 'press') await this.wake();
    return this.observer.look(this.signal, seen);
  }

  private async propose(
    step: number,
    { action, by, think, plan }: Proposal,
    seen: Screen,
    resolved: Target | TapwardenError,
  ): Promise<{ words: string; decision: Decision }> {
    const target = resolved instanceof TapwardenError ? undefined : resolved;
    const kept = forTheRecord(
      action,
      by === 'person' ? (target ?? {}) : undefined,
      this.observer.secrets.concealer(),
    );
    const words = actionInWords(kept, target, seen);
    const risk = target && riskOf(action, target, seen);
    // What a person does is their own approval, and nobody is asked about what cannot run.
    const supervisor = by === 'planner' && target ? this.supervision : undefined;
    const asks = supervisor !== undefined && needsDecision(supervisor.ask, risk);
    const event = {
      step,
      by,
      action: kept,
      words,
      think,
      plan,
      target: outlineOf(target),
      risk,
      needsDecision: asks,
    };
    await this.journal.record({ type: 'proposed', ...event });

    const { approved, reason = '' }: Decision = asks
      ? await abortable(supervisor.decide({ step, words, risk }), this.signal)
      : { approved: true };
    const decision = { approved, reason: this.observer.secrets.concealer()(reason.trim()) || undefined };
    const decider = asks || by === 'person' ? 'person' : 'policy';
    if (target) await this.journal.record({ type: 'decided', step, ...decision, by: decider });
    return { words, decision };
  }

  private async keep(frame: Frame): Promise<Frame> {
    await this.journal.recordFrame(frame);
    return frame;
  }
}

const interrupted = (): TapwardenError =>
  new TapwardenError(
    'ACTION_INTERRUPTED',
    'The link dropped during this action, which may or may not have reached the device.',
    'It was not sent again. Look at the screen to see what arrived.',
  );

function attempt<T>(work: () => T): T | TapwardenError {
  try {
    return work();
  } catch (error) {
    return TapwardenError.from(error);
  }
}
