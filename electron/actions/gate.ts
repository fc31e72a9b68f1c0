import { resolve } from 'node:path';
import { abortable } from '../../shared/abort';
import { type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { explain, TapwardenError } from '../../shared/errors';
import { type Point } from '../../shared/geometry';
import type { Ask } from '../../shared/runs/events';
import { type Frame, keyboardCovers, type Screen } from '../../shared/screen/model';
import type { Journal } from '../runs/journal';
import type { Effect, ExecutionContext, Output, Scene } from './executor';
import { execute } from './executors';
import { confined } from './host-files';
import { hideKeyboard } from './navigation';
import type { Observer } from './observer';
import { needsDecision, riskOf } from './policy';
import { actionInWords, changeInWords, outlineOf, startOf } from './step-words';
import { refreshTarget, resolveTarget, type Target } from './target';

export interface Proposal {
  action: DeviceAction;
  by: 'planner' | 'person';
  /** The screen that it was chosen on. Without one, the screen as it is now. */
  seen?: Screen;
  think?: string;
  plan?: string[];
  onProgress?: (bytes: number) => void;
}

export interface Decision {
  approved: boolean;
  reason?: string;
}

export interface Supervision {
  ask: Ask;
  /** The one folder of this computer that a planner may read and write. */
  folder: string;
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

  wake(): Promise<void> {
    return this.observer.device.wake(this.signal);
  }

  async observe(ready?: (screen: Screen) => boolean): Promise<Frame> {
    return this.keep(await this.observer.observe(this.signal, ready));
  }

  /** A refusal is a result, for the caller to learn from. Trouble with the device, and Stop, are thrown. */
  async submit(proposal: Proposal): Promise<StepResult> {
    const { action } = proposal;
    const conceal = (text: string): string => this.observer.secrets.concealer()(text);
    // A verb that has nothing to do with the screen does not pay for reading it.
    const blind = !proposal.seen && definitionOf(action.action).aim === 'device';
    const observe = (ready?: Effect['ready']): Promise<Frame> =>
      blind ? Promise.resolve({ screen: UNSEEN }) : this.observer.observe(this.signal, ready);
    const seen = proposal.seen ?? (blind ? UNSEEN : await this.look(action));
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
      const scene = proposal.seen
        ? await this.current(action, { screen: seen, target: resolved })
        : { screen: seen, target: resolved };
      await this.journal.record({ type: 'action_started', step });
      effect = await execute(action, this.contextFor(proposal, scene));
      after = await observe(effect.ready);
      const { output, path, confirm } = effect;
      const message = conceal(
        confirm?.(after.screen) ??
          (output ? startOf(output, conceal) : changeInWords(scene.screen, after.screen)),
      );
      await this.journal.record({ type: 'action_finished', step, ok: true, message, path });
      return { status: 'ok', words, message, output, frame: await this.keep(after) };
    } catch (thrown) {
      this.signal.throwIfAborted();
      const error = TapwardenError.from(thrown);
      const { output, path } = effect;
      const message = conceal(`${explain(error)} ${output ? startOf(output, conceal) : ''}`.trim());
      await this.journal.record({
        type: 'action_finished',
        step,
        ok: false,
        message,
        code: error.code,
        path,
      });
      if (error.kind !== 'refused') throw error;
      return {
        status: 'refused',
        words,
        message,
        output,
        error,
        frame: await this.keep(after ?? (await observe())),
      };
    }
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
    const words = actionInWords(action, target, seen);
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

  private contextFor({ action, by, onProgress }: Proposal, scene: Scene): ExecutionContext {
    const { observer, signal } = this;
    const context: ExecutionContext = {
      ...scene,
      device: observer.device,
      secrets: observer.secrets,
      signal,
      hostPath: (given) =>
        by === 'person' ? Promise.resolve(resolve(given)) : confined(given, this.supervision?.folder),
      by,
      onProgress,
      settle: (ready) => observer.settled(signal, ready),
      uncover: async (place: (scene: Scene) => Point) => {
        const { screen, target } = scene;
        const point = place(scene);
        if (!keyboardCovers(screen, point)) return scene;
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
