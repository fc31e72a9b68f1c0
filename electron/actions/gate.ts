import { abortable } from '../../shared/abort';
import { type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { explain, TapwardenError } from '../../shared/errors';
import { type Bounds, holds, type Point } from '../../shared/geometry';
import type { Ask } from '../../shared/runs/events';
import { fingerprint } from '../../shared/screen/current';
import type { Frame, Screen } from '../../shared/screen/model';
import type { Journal } from '../runs/journal';
import type { Effect, ExecutionContext, Scene } from './executor';
import { execute } from './executors';
import { hideKeyboard } from './navigation';
import type { Observer } from './observer';
import { needsDecision, riskOf } from './policy';
import { refreshTarget, resolveTarget, type Target, targetInWords } from './target';

export interface Proposal {
  action: DeviceAction;
  by: 'planner' | 'person';
  /** The screen that it was chosen on. Without one, the screen as it is now. */
  seen?: Screen;
  think?: string;
  plan?: string[];
}

export interface Decision {
  approved: boolean;
  reason?: string;
}

export interface Supervision {
  ask: Ask;
  /** Waits for a person. Throws `STOPPED` if there is none. */
  decide: (question: { step: number; words: string; risk?: string }) => Promise<Decision>;
}

export type StepResult = { words: string; message: string } & (
  | { status: 'ok'; frame: Frame }
  | { status: 'refused'; frame: Frame; error: TapwardenError }
  | { status: 'rejected'; frame: Frame }
);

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

  wake(): Promise<void> {
    return this.observer.device.wake(this.signal);
  }

  async observe(ready?: (screen: Screen) => boolean): Promise<Frame> {
    return this.keep(await this.observer.observe(this.signal, ready));
  }

  /** A refusal is a result, for the caller to learn from. Trouble with the device, and Stop, are thrown. */
  async submit(proposal: Proposal): Promise<StepResult> {
    const { action } = proposal;
    if (!proposal.seen) await this.wakeFor(action);
    const seen = proposal.seen ?? (await this.observer.look(this.signal));
    const step = this.journal.nextStep();
    const resolved = attempt(() => resolveTarget(action, seen));
    const { words, decision } = await this.propose(step, proposal, seen, resolved);
    if (!decision.approved) {
      // The person may have used the phone while they made up their mind.
      return { status: 'rejected', words, message: decision.reason ?? '', frame: await this.observe() };
    }

    let effect: Effect = {};
    let after: Frame | undefined;
    try {
      if (resolved instanceof TapwardenError) throw resolved;
      if (proposal.seen) await this.wakeFor(action);
      const isFresh = !proposal.seen || definitionOf(action.action).aim === 'nothing';
      const screen = isFresh ? seen : await this.observer.look(this.signal, seen);
      const target = isFresh ? resolved : refreshTarget(action, resolved, seen, screen);
      await this.journal.record({ type: 'action_started', step });
      effect = await execute(action, this.contextFor(action, { screen, target }));
      after = await this.observer.observe(this.signal, effect.ready);
      const message = effect.confirm?.(after.screen) ?? changeInWords(screen, after.screen);
      await this.journal.record({ type: 'action_finished', step, ok: true, message, path: effect.path });
      return { status: 'ok', words, message, frame: await this.keep(after) };
    } catch (thrown) {
      this.signal.throwIfAborted();
      const error = TapwardenError.from(thrown);
      const { code } = error;
      const message = explain(error);
      await this.journal.record({
        type: 'action_finished',
        step,
        ok: false,
        message,
        code,
        path: effect.path,
      });
      if (error.kind !== 'refused') throw error;
      return {
        status: 'refused',
        words,
        message,
        error,
        frame: await (after ? this.keep(after) : this.observe()),
      };
    }
  }

  /** A screen often goes dark while a person decides. A key is left alone, since it may be the power key. */
  private async wakeFor({ action }: DeviceAction): Promise<void> {
    if (action !== 'press') await this.wake();
  }

  private async propose(
    step: number,
    { action, by, think, plan }: Proposal,
    seen: Screen,
    resolved: Target | TapwardenError,
  ): Promise<{ words: string; decision: Decision }> {
    const target = resolved instanceof TapwardenError ? undefined : resolved;
    const words = definitionOf(action.action).inWords(
      action,
      target ? targetInWords(target, seen) : unresolvedName(action),
    );
    const risk = target && riskOf(action, target, seen);
    // What a person does is their own approval, and nobody is asked about what cannot run.
    const supervisor = by === 'planner' && target ? this.supervision : undefined;
    const asks = supervisor !== undefined && needsDecision(supervisor.ask, risk);
    const event = {
      step,
      by,
      action,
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

  private contextFor(action: DeviceAction, scene: Scene): ExecutionContext {
    const { observer, signal } = this;
    const context: ExecutionContext = {
      ...scene,
      device: observer.device,
      secrets: observer.secrets,
      signal,
      settle: (ready) => observer.settled(signal, ready),
      uncover: async (place: (scene: Scene) => Point) => {
        const { screen, target } = scene;
        const point = place(scene);
        if (!screen.keyboard.some((area) => holds(area, point))) return scene;
        const { ready, confirm } = await hideKeyboard(context);
        const now = await context.settle(ready);
        confirm(now);
        // The page may have grown into the room that the keyboard left.
        return { screen: now, target: refreshTarget(action, target, screen, now) };
      },
    };
    return context;
  }

  private async keep(frame: Frame): Promise<Frame> {
    await this.journal.recordFrame(frame);
    return frame;
  }
}

function attempt<T>(work: () => T): T | TapwardenError {
  try {
    return work();
  } catch (error) {
    return TapwardenError.from(error);
  }
}

function unresolvedName(action: DeviceAction): string {
  if ('index' in action && action.index !== undefined) return `element ${action.index}`;
  if ('id' in action && action.id !== undefined) return `#${action.id}`;
  if (action.action !== 'tap' && action.action !== 'long_press') return 'the focused field';
  return action.text === undefined ? [action.x, action.y].join() : `"${action.text}"`;
}

function outlineOf(target: Target | undefined): { index?: number; bounds: Bounds } | undefined {
  const { point, element } = target ?? {};
  const RADIUS = 40;
  if (point) return { bounds: [point.x - RADIUS, point.y - RADIUS, point.x + RADIUS, point.y + RADIUS] };
  return element && { index: element.index, bounds: element.bounds };
}

function changeInWords(before: Screen, after: Screen): string {
  if (before.unreadable || after.unreadable) return 'Sent. The screen could not be read to see its effect.';
  if (after.app !== before.app) return `${after.app} is now in front.`;
  return fingerprint(before) === fingerprint(after)
    ? 'Nothing on the screen changed.'
    : 'The screen changed.';
}
