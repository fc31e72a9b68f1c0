import type { DeviceAction } from '#shared/actions/catalogue';
import { newError, TapwardenError } from '#shared/errors';
import { evaluateCheck, subjectsOf } from '#shared/screen/checks';
import { fingerprint } from '#shared/screen/current';
import { complete, type Element, isControl, isToggle, readable, type Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import { comparable, quoted } from '#shared/text';
import type { Intervention } from '../../../session/run-control';
import type { Feedback, Planner, PlannerFactory, PlannerInput, PlannerOutput, Task } from '../../planner';
import { type GoalInstruction, parseGoal, type Reference } from './instructions';
import { locate } from './locate';

/** Yields moves, and is resumed once each has been made. */
type Script<Result = void> = AsyncGenerator<PlannerOutput, Result>;

class GiveUp extends Error {}
/** The person rejected an action and said what to do in place of its instruction. */
class Redirect extends Error {
  constructor(readonly instructions: GoalInstruction[]) {
    super();
  }
}

const STALE_RETRIES = 2;
const WAITS = 5;
const SKIP = /^\s*skip\b/i;
const HOW_TO =
  'It follows open, tap, type "…" into, turn on, turn off, scroll, go back, wait and check that.';

export const literalPlanner: PlannerFactory = {
  info: { kind: 'literal', name: 'Literal planner (not a model)' },
  open: () => ({ plan: (task) => new LiteralPlanner(task) }),
};

/** Follows plain instructions by matching labels on the live screen. */
class LiteralPlanner implements Planner {
  readonly needsLoopDetection = false;
  private readonly script: Script<PlannerOutput>;
  private interventions: Intervention[] = [];
  private queue: GoalInstruction[] = [];
  private current?: GoalInstruction;
  private hasActed = false;
  private screen!: Screen;
  private feedback?: Feedback;
  private lastWord?: PlannerOutput;

  constructor(private readonly task: Task) {
    this.script = this.pursue(task.goal);
  }

  async next({ frame, feedback, interventions }: PlannerInput): Promise<PlannerOutput> {
    this.screen = readable(frame.screen);
    this.feedback = feedback;
    this.interventions = interventions;
    // A hint in plain steps is followed next.
    if (feedback?.status !== 'withdrawn') this.queue.unshift(...this.hinted());
    const { done, value } = await this.script.next();
    // A final `done` that was withdrawn is proposed again.
    return done ? (this.lastWord ??= value) : value;
  }

  private hinted(): GoalInstruction[] {
    return this.interventions.flatMap((item) =>
      item.kind === 'hint' ? parseGoal(item.text).instructions : [],
    );
  }

  private async *pursue(goal: string): Script<PlannerOutput> {
    const done = (success: boolean, reason: string): PlannerOutput => ({
      action: { action: 'done', success, reason },
    });
    const { instructions, notUnderstood } = parseGoal(goal);
    if (notUnderstood.length > 0 || instructions.length === 0) {
      const words = (notUnderstood.length > 0 ? notUnderstood : [goal]).map(quoted).join(', ');
      throw newError.GOAL_NOT_UNDERSTOOD(
        `The literal planner is not a model and could not follow ${words}.`,
        `${HOW_TO} For goals in your own words, set up a model.`,
      );
    }

    this.queue.push(...instructions);
    let retries = 0;
    while ((this.current = this.queue.shift())) {
      try {
        yield* this.follow(this.current);
        retries = 0;
      } catch (error) {
        if (error instanceof Redirect) this.queue.unshift(...error.instructions);
        else if (!(error instanceof GiveUp)) throw error;
        else if (this.feedback?.code === 'TARGET_STALE' && retries++ < STALE_RETRIES)
          this.queue.unshift(this.current);
        else return done(false, `Could not follow ${quoted(this.current.words)}: ${error.message}`);
        this.feedback = undefined;
      }
    }
    return done(true, 'Every instruction was followed.');
  }

  private async *follow(instruction: GoalInstruction): Script {
    switch (instruction.kind) {
      case 'plain':
        return yield* this.act(instruction.action, 'The goal says so.');
      case 'open':
        return yield* this.open(instruction.target);
      case 'tap':
      case 'long_press':
        return yield* this.touch(instruction.kind, instruction.target);
      case 'reveal':
        yield* this.find(instruction.target, 'element');
        return;
      case 'toggle':
        return yield* this.toggle(instruction.target, instruction.on);
      case 'clear':
      case 'type': {
        const { target } = instruction;
        const field = target && (yield* this.find(target, 'field', ({ role }) => role === 'field'));
        if (target && !field) return;
        const action: DeviceAction =
          instruction.kind !== 'type'
            ? { action: 'clear', index: field?.index }
            : { action: 'type', index: field?.index, text: instruction.text, clear: instruction.clear };
        return yield* this.act(
          action,
          field ? matched(field) : 'No field is named, so it goes to the focused one.',
        );
      }
      case 'await': {
        const check = { text: instruction.text, is: 'visible' } as const;
        for (let waits = 0; !evaluateCheck(check, this.screen).held; waits++) {
          if (waits === WAITS) complete(this.screen);
          if (waits === WAITS) throw new GiveUp('it did not appear.');
          yield* this.act({ action: 'wait' }, `${quoted(check.text)} is not on the screen yet.`);
        }
        return;
      }
      case 'check': {
        const { check } = instruction;
        const isVisible = (): boolean => subjectsOf(check, this.screen).length > 0;
        if (check.is !== 'not visible' && check.is !== 'in front')
          yield* this.scrollUntil(isVisible, check.text);
        yield { check };
      }
    }
  }

  private async *open(target: Reference): Script {
    const { label } = target;
    if (/^https?:\/\/\S+$/i.test(label))
      return yield* this.act({ action: 'open_url', url: label }, 'The goal gives this address.');
    const isNamed = (element: Element): boolean =>
      isControl(element) && element.texts.some((text) => comparable(text) === comparable(label));
    // Later in a goal, "open Contacts" more likely means the tab on this page than the app.
    if (this.hasActed && locate(target, this.screen, isNamed).length === 1)
      return yield* this.touch('tap', target);
    const [app, ...others] = await this.task.findApps(label);
    if (app !== undefined && others.length === 0) {
      return yield* this.act(
        { action: 'launch', package: label, fresh: true },
        `${app} is installed under that name.`,
      );
    }
    const hasHomeScreen = this.screen.url === undefined;
    if (hasHomeScreen && !this.hasActed && locate(target, this.screen).length === 0) {
      yield* this.act(
        { action: 'home' },
        `No single package is named ${quoted(label)}, so I will look for its icon.`,
      );
      if (locate(target, this.screen).length === 0) {
        yield* this.act(
          { action: 'swipe', direction: 'up' },
          'It is not on the home screen; this opens the app list.',
        );
      }
    }
    yield* this.touch('tap', target);
  }

  private async *touch(action: 'tap' | 'long_press', target: Reference): Script {
    const element = yield* this.find(target, 'element');
    if (element) yield* this.act({ action, index: element.index }, matched(element));
  }

  private async *toggle(target: Reference, on: boolean): Script {
    const wanted = on ? 'on' : 'off';
    const element = yield* this.find(target, 'switch', isToggle);
    if (!element || element.state.includes(wanted)) return;
    const { window } = this.screen;
    yield* this.act(
      { action: 'tap', index: element.index },
      `It is ${on ? 'off' : 'on'} now. ${matched(element)}`,
    );
    // If a dialog has opened, the next instruction may answer it.
    const [after] = this.screen.window === window ? locate(target, this.screen, isToggle) : [];
    if (after && !after.state.includes(wanted)) throw new GiveUp(`it did not turn ${wanted} when tapped.`);
  }

  /** Undefined only for an instruction that ends in "if it appears". */
  private async *find(
    target: Reference,
    kind: string,
    among?: (element: Element) => boolean,
  ): Script<Element | undefined> {
    const matches = (): Element[] => locate(target, this.screen, among);
    if (this.current?.optional && matches().length === 0) return undefined;
    yield* this.scrollUntil(() => matches().length > 0, target.label);
    const [element, ...others] = matches();
    if (!element) {
      const near = target.near === undefined ? '' : ` next to ${quoted(target.near)}`;
      complete(this.screen);
      throw new GiveUp(`no ${kind} on this page is labelled ${quoted(target.label)}${near}.`);
    }
    if (others.length > 0 && this.current?.kind !== 'reveal') {
      const name = quoted(target.label);
      throw new GiveUp(
        `${others.length + 1} elements match. Write the first ${name}, or ${name} next to "…".`,
      );
    }
    return element;
  }

  /** Looks down to the end of the page, then up to its start. */
  private async *scrollUntil(found: () => boolean, label: string): Script {
    for (const direction of ['down', 'up'] as const) {
      while (!found() && this.screen.elements.some(({ scrollable }) => scrollable)) {
        const before = fingerprint(this.screen);
        yield* this.act(
          { action: 'scroll', direction },
          `${quoted(label)} is not visible, so I will scroll further ${direction}.`,
        );
        if (fingerprint(this.screen) === before) break;
      }
    }
  }

  private async *act(action: DeviceAction, why: string): Script {
    const plan = [this.current, ...this.queue].flatMap((instruction) => instruction?.words ?? []);
    const before = fingerprint(this.screen);
    yield await Promise.resolve({ action, think: why, plan });
    const { status, message, code } = this.feedback ?? { status: 'ok', message: '' };
    if (code === 'ACTION_INTERRUPTED') {
      // Only a changed screen shows that the action arrived, and for a text not even that. A guess could run it twice.
      const arrived =
        fingerprint(this.screen) !== before && action.action !== 'type' && action.action !== 'clear';
      if (!arrived) throw new TapwardenError(code, message, '');
    } else if (status === 'refused') throw new GiveUp(message);
    if (status === 'rejected') throw redirection(message);
    if (status === 'withdrawn' && this.current) {
      const isDone = this.interventions.some((item) =>
        item.kind === 'hint' ? SKIP.test(item.text) : item.words === this.feedback?.words,
      );
      throw new Redirect([...this.hinted(), ...(isDone ? [] : [this.current])]);
    }
    // An action that the person changed replaces the whole instruction.
    if (this.feedback?.edited && action.action !== 'scroll') throw new Redirect([]);
    this.hasActed = true;
  }
}

const matched = (element: Element): string =>
  `Element ${element.index}, ${elementName(element)}, matches the words.`;

function redirection(reason: string): Error {
  if (SKIP.test(reason)) return new Redirect([]);
  // A reason often starts with a remark, as in "wrong row, tap Sound instead".
  const { instructions } = parseGoal(reason.replace(/\s+instead\b/gi, ''));
  if (instructions.length > 0) return new Redirect(instructions);
  const given = reason.trim() ? ` (${quoted(reason)})` : '';
  return new GiveUp(`you rejected it${given}. To correct it, give an instruction as the reason, or "skip".`);
}
