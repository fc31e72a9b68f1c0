import { isDeepStrictEqual } from 'node:util';
import { abortable, pause } from '../../shared/abort';
import { type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { explain, TapwardenError } from '../../shared/errors';
import type { Frame, Screen } from '../../shared/screen/model';
import type { Tunnels } from '../devices/tunnels';
import type { Journal } from '../runs/journal';
import type { Alarm } from './alarm';
import { actionKey, Approval, type Candidate, type Ruling, type Supervision } from './approval';
import { executionContext } from './context';
import type { Effect, ExecutionContext, Host, Output, Scene } from './executor';
import { execute } from './executors';
import { isDrop, type Link } from './link';
import type { Observer } from './observer';
import type { Policy } from './policy';
import { type Assistant, prepare } from './prepare';
import { Reaction } from './reaction';
import { changeInWords, startOf } from './step-words';
import { refreshTarget, resolveTarget } from './target';
import type { Witness } from './witness';

export interface Proposal extends Candidate {
  /** The screen that it was chosen on. Without one, the screen as it is now. */
  seen?: Screen;
  host?: Host;
}

export interface GateOptions {
  observer: Observer;
  journal: Journal;
  signal: AbortSignal;
  policy: Policy;
  tunnels: Tunnels;
  assistant?: Assistant;
  /** A verb on the command line has none. */
  witness?: Witness;
  /** A goal or a flow has these three, and an action by hand has none. */
  alarm?: Alarm;
  supervision?: Supervision;
  link?: Link;
}

export type StepResult = {
  words: string;
  message: string;
  frame: Frame;
  output?: Output;
  edited?: boolean;
  /** What was asked about, if it was not approved. */
  risk?: string;
} & ({ status: 'ok' | 'rejected' | 'withdrawn' } | { status: 'refused'; error: TapwardenError });

const BETWEEN_LOOKS_MS = 100;
/** For how long a screen that was seen to be on is taken to be on. */
const STAYS_ON_MS = 1000;
/** They send nothing, so a crash may cut them short. */
const WAITS = ['wait', 'wait_for_content'];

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
  private readonly approval: Approval;
  private readonly reaction = new Reaction();
  private lastThoughtMs = 0;

  constructor(private readonly options: GateOptions) {
    const { observer, assistant, signal } = options;
    this.approval = new Approval({
      ...options,
      conceal: this.conceal,
      reaction: this.reaction,
      prepare: (action, screen) =>
        this.reading(() => prepare(action, screen, { device: observer.device, assistant, signal })),
    });
  }

  /** Wakes the screen if need be, and records it. */
  async observe(ready?: (screen: Screen) => boolean): Promise<Frame> {
    const { observer, signal } = this.options;
    return this.keep(
      await this.reading(async () =>
        observer.frameOf(await this.awake(() => observer.settled(signal, ready)), signal),
      ),
    );
  }

  /** Looks until a screen is `wanted` or the time is up, and records only the last one. */
  async watch(
    seen: Frame,
    wanted: (screen: Screen) => boolean,
    ms: number,
    { toasts = false } = {},
  ): Promise<Frame> {
    const { observer, signal, alarm } = this.options;
    const deadline = performance.now() + ms;
    let [tree, screen] = [seen.screen, seen.screen];
    for (;;) {
      screen = tree = await this.reading(() => this.awake(() => observer.look(signal, tree)));
      if (toasts) screen = await this.reading(() => observer.withToasts(tree, signal));
      if (wanted(screen) || performance.now() >= deadline || alarm?.signal.aborted) break;
      await pause(BETWEEN_LOOKS_MS, signal);
    }
    const frame = isDeepStrictEqual(screen, seen.screen)
      ? seen
      : await this.keep(await this.reading(() => observer.frameOf(screen, signal)));
    alarm?.signal.throwIfAborted();
    return frame;
  }

  /** The frame with the toasts that are showing now. */
  async withToasts(seen: Frame): Promise<Frame> {
    const { observer, signal } = this.options;
    const screen = await this.reading(() => observer.withToasts(seen.screen, signal));
    return screen === seen.screen
      ? seen
      : this.keep(await this.reading(() => observer.frameOf(screen, signal)));
  }

  /** Comes before a negative assertion passes. While the last action has had no visible effect, it keeps watching. */
  async awaitReaction(seen: Frame): Promise<Frame> {
    const { reaction } = this;
    if (reaction.saw(seen.screen) || reaction.remainingMs === 0) return seen;
    return this.watch(seen, (screen) => reaction.saw(screen), reaction.remainingMs, { toasts: true });
  }

  /** Puts the time in which a planner thinks to use. */
  async whileThinking<T>(frame: Frame, think: () => Promise<T>): Promise<T> {
    const { observer, signal } = this.options;
    const started = performance.now();
    const undo = observer.expectToConfirm(frame.screen, this.lastThoughtMs, signal);
    return think().finally(() => {
      this.lastThoughtMs = performance.now() - started;
      undo();
    });
  }

  /** A refusal is a result, for the caller to learn from. Trouble with the device, and Stop, are thrown. */
  async submit(proposal: Proposal): Promise<StepResult> {
    const { observer, journal, signal, alarm } = this.options;
    alarm?.signal.throwIfAborted();
    await abortable(observer.secrets.load(), signal);
    // A verb that has nothing to do with the screen does not pay for reading it.
    const blind = !proposal.seen && definitionOf(proposal.action.action).aim === 'device';
    const seen = proposal.seen ?? (blind ? UNSEEN : await this.look(proposal.action));
    await this.options.policy.reload();
    const step = journal.nextStep();
    const ruling = await this.approval.rule(step, proposal, seen);
    if (ruling.status === 'approved' || ruling.status === 'refused')
      return this.carryOut(step, proposal, ruling, seen);
    // The person may have used the phone while they made up their mind.
    return {
      status: ruling.status,
      words: ruling.words,
      message: ruling.reason,
      risk: ruling.risk,
      frame: await this.observe(),
    };
  }

  private async carryOut(
    step: number,
    proposal: Proposal,
    ruling: Extract<Ruling, { status: 'approved' | 'refused' }>,
    seen: Screen,
  ): Promise<StepResult> {
    const { observer, journal, signal, witness, alarm, tunnels } = this.options;
    const { conceal, approval } = this;
    const { words, edited } = ruling;
    const observe = ({ settled, ready }: Effect = {}): Promise<Frame> =>
      seen === UNSEEN
        ? Promise.resolve({ screen: UNSEEN })
        : settled
          ? observer.frameOf(settled, signal)
          : observer.observe(signal, ready);
    let effect: Effect = {};
    let after: Frame | undefined;
    let started = false;
    try {
      if (ruling.status === 'refused') throw ruling.error;
      const { action, target, verdict, by } = ruling;
      // This may take a while, so the target is confirmed after it.
      if (witness) await abortable(witness.beforeAction(action, seen), signal);
      const [scene] = await Promise.all([
        proposal.seen
          ? this.reading(() => this.current(action, { screen: seen, target }))
          : { screen: seen, target },
        this.options.policy.reload(),
      ]);
      approval.confirm(action, verdict, scene, by);
      if (witness) await abortable(witness.ruleOutCrash(scene.screen), signal);
      alarm?.signal.throwIfAborted();
      await witness?.actionStarts(step, action, scene);
      await journal.record({ type: 'action_started', step });
      started = true;
      const permit = (inner: DeviceAction, found: Scene): void => approval.permit(inner, found, proposal.by);
      const until = alarm && WAITS.includes(action.action) ? alarm.signal : signal;
      const settle = this.settler(scene.screen, until);
      const vetted = approval.vetter(verdict, by);
      const vet =
        vetted &&
        (async (part: DeviceAction): Promise<void> => {
          const screen = await settle();
          vetted(part, { screen, target: resolveTarget(part, screen) });
        });
      effect = await execute(
        action,
        executionContext({ ...proposal, action, by }, scene, observer, until, {
          permit,
          vet,
          settle,
          tunnels,
        }),
      );
      // If the device acknowledged all of the action, a link that drops now casts no doubt on it.
      after = await (observer.device.hasUnconfirmedInput
        ? observe(effect)
        : this.reading(() => observe(effect)));
      observer.device.confirmInput?.();
      const { output, path, confirm } = effect;
      const { screen } = after;
      const confirmed = confirm && (await this.reading(async () => confirm(screen)));
      const message = conceal(
        confirmed ?? (output ? startOf(output, conceal) : changeInWords(scene.screen, screen)),
      );
      await journal.record({ type: 'action_finished', step, ok: true, message, path });
      const frame = await this.keep(after);
      this.reaction.actionEnded(action, actionKey({ action, target }, seen), scene.screen, screen);
      await witness?.afterAction(scene.screen, frame.screen);
      return { status: 'ok', words, edited, message, output, frame };
    } catch (thrown) {
      signal.throwIfAborted();
      if (!started) alarm?.signal.throwIfAborted();
      const link = started && isDrop(thrown) ? this.options.link : undefined;
      const error = link ? interrupted() : TapwardenError.from(thrown);
      const { output, path } = effect;
      const message = conceal(`${explain(error)} ${output ? startOf(output, conceal) : ''}`.trim());
      await journal.record({ type: 'action_finished', step, ok: false, message, code: error.code, path });
      if (error.kind !== 'refused' && error !== alarm?.signal.reason) throw error;
      await link?.restore(TapwardenError.from(thrown));
      const frame = link ? await this.observe() : await this.keep(after ?? (await this.reading(observe)));
      await witness?.afterAction(seen, frame.screen);
      alarm?.signal.throwIfAborted();
      return { status: 'refused', words, edited, message, output, error, frame };
    }
  }

  /** How an action waits between its parts. At the level `action`, each new screen there is recorded. */
  private settler(before: Screen, signal: AbortSignal): ExecutionContext['settle'] {
    const { observer, journal } = this.options;
    let last = before;
    return async (ready) => {
      const screen = await observer.settled(signal, ready);
      if (journal.recording === 'action' && !isDeepStrictEqual(screen, last))
        await this.keep(await observer.frameOf((last = screen), signal));
      return screen;
    };
  }

  /** The target on the screen as it is now. Refuses if it is no longer current. */
  private async current(action: DeviceAction, { screen: seen, target }: Scene): Promise<Scene> {
    const { aim } = definitionOf(action.action);
    if (aim === 'nothing' && !this.options.observer.sawScreenOn(STAYS_ON_MS)) await this.wake();
    if (aim === 'nothing' || aim === 'device') return { screen: seen, target };
    const screen = await this.look(action, seen);
    return { screen, target: refreshTarget(action, target, seen, screen) };
  }

  /** A screen often goes dark while a person decides. A key is left alone, since it may be the power key. */
  private async look({ action }: DeviceAction, seen?: Screen): Promise<Screen> {
    const { observer, signal } = this.options;
    if (action !== 'press' && observer.sawScreenOn())
      return this.awake(() => (seen ? observer.confirm(signal, seen) : observer.look(signal)));
    const waking = action === 'press' ? false : this.wake();
    if (seen) {
      const [wasAsleep, screen] = await Promise.all([waking, observer.confirm(signal, seen)]);
      if (!wasAsleep) return screen;
    }
    await waking;
    return observer.look(signal, seen);
  }

  /** Reads with the screen on. A device whose tree proves that it is on is asked only when the tree does not. */
  private async awake(read: () => Promise<Screen>): Promise<Screen> {
    const { observer, signal } = this.options;
    if (!observer.sawScreenOn()) return this.wake().then(read);
    const screen = await read();
    return observer.sawScreenOn() || !(await this.wake()) ? screen : observer.settled(signal);
  }

  private async wake(): Promise<boolean> {
    return (await this.options.observer.device.display?.wake(this.options.signal)) ?? false;
  }

  private reading<T>(work: () => Promise<T>): Promise<T> {
    return this.options.link?.reading(work) ?? work();
  }

  private async keep(frame: Frame): Promise<Frame> {
    await this.options.journal.recordFrame(frame);
    return frame;
  }

  private readonly conceal = (text: string): string => this.options.observer.secrets.concealer()(text);
}

const interrupted = (): TapwardenError =>
  new TapwardenError(
    'ACTION_INTERRUPTED',
    'The link dropped during this action, which may or may not have reached the device.',
    'It was not sent again. Look at the screen to see what arrived.',
  );
