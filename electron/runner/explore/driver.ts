import type { DeviceAction } from '#shared/actions/catalogue';
import { newError } from '#shared/errors';
import type { Start } from '#shared/explore/exploration';
import { appElements } from '#shared/explore/structure';
import { stepsText, type Line } from '#shared/flows/yaml-writer';
import { deniesPermission, grantsPermission, isHomeScreen } from '#shared/screen/system-apps';
import { fingerprint, pageKey } from '#shared/screen/current';
import { deviceLocked, isControl, readable, shortId, type Screen } from '#shared/screen/model';
import { oneLine } from '#shared/text';
import type { TakenStep, View } from '../../agent/planners/explorer/map-model';
import { controlsOf, findControl, type Control } from '../../agent/planners/explorer/controls';
import { linesOf, resolveStep, type ResolvedStep, type Step } from '../../agent/planners/explorer/steps';
import { launchLine } from '../../flows/record/explored-test';
import type { RunSession } from '../../session/run-session';
import type { StepResult } from '../../session/step';
import { formatAction } from '../../session/step-text';
import { leadsAway, reasonToSkip } from './safety';

const TARGET_TIMEOUT_MS = 1000;
const MAX_RETURN_ACTIONS = 6;
const MAX_BACKS = 2;
/** With these errors, the action may still have reached the app. */
const PARTLY_DONE = ['TEXT_NOT_TYPED', 'ACTION_INTERRUPTED'];
const IGNORED = ['NOT_ROTATED', 'NO_FIELD'];

/** `ignored` means that the app did not rotate, or that the field took none of the text. */
export type StepOutcome =
  'taken' | 'needless' | 'ignored' | 'left' | 'missing' | 'skipped' | 'refused' | 'interrupted';

interface DriverListener {
  /** Comes before each action. It throws to end the run. */
  onAction?: () => void;
  onSkipped?: (words: string, reason: string) => void;
}

export const hasContent = (screen: Screen): boolean =>
  appElements(screen).some((element) => element.label !== '' || isControl(element));

const valuesOn = ({ elements }: Screen): string => elements.flatMap(({ value }) => value ?? []).join();

/** Takes the explorer's steps through the gate, keeps to the app, and writes down what it did as a test's commands. */
export class Driver {
  /** What a person has typed into the run's box since this was last emptied. */
  readonly hints: string[] = [];
  private readonly sent: { taken: TakenStep; number: number }[] = [];
  /** Commands that go before the next step. */
  private pending = '';
  private known?: { screen: Screen; controls: Control[] };
  private blocked?: string;

  /** `app` is the package, or the host of the site. */
  private constructor(
    readonly session: RunSession,
    private readonly start: Start,
    private readonly app: string,
    private readonly listener: DriverListener,
  ) {}

  /** For an app that has just been started. */
  static async open(session: RunSession, start: Start, listener: DriverListener = {}): Promise<Driver> {
    const driver = new Driver(session, start, start.isSite ? session.frame.screen.app : start.app, listener);
    await session.device.stayOnSite?.(driver.app, (host) => (driver.blocked = host));
    await driver.returnToApp();
    return driver;
  }

  get screen(): Screen {
    return this.session.frame.screen;
  }

  get controls(): Control[] {
    const { screen } = this;
    if (this.known?.screen !== screen) this.known = { screen, controls: controlsOf(screen) };
    return this.known.controls;
  }

  /** The steps that reached the device, until the crash if there was one. */
  get trace(): TakenStep[] {
    const last = this.session.evidence?.crashedAfter ?? Infinity;
    return this.sent.flatMap(({ taken, number }) => (number <= last ? taken : []));
  }

  /** Lists the step and returns true if it must be skipped on this screen. */
  skips(resolved: ResolvedStep): boolean {
    const reason = reasonToSkip(resolved, this.screen, this.session.policy, this.start);
    const { action, control } = resolved;
    // The equal buttons of a list's rows are listed once.
    const words = control
      ? `${action.action === 'type' ? 'Type into' : 'Tap'} ${control.name}`
      : this.wordsOf(resolved);
    if (reason && action.action !== 'long_press') this.listener.onSkipped?.(words, reason);
    return reason !== undefined;
  }

  /** A step as it would be taken on this screen. */
  written(step: Step, resolved: ResolvedStep, from: View): TakenStep {
    const yaml = stepsText(linesOf(step, resolved, this.screen, false));
    return { step, from, to: from, words: this.wordsOf(resolved), yaml, hadEffect: true };
  }

  async take(step: Step, from: View): Promise<StepOutcome> {
    if (await this.yieldToPerson()) return 'interrupted';
    // Back would only close the keyboard, and a swipe would type on it.
    if (step.kind === 'back' || step.kind === 'scroll') await this.hideKeyboard();
    const resolved = await this.find(step);
    if (typeof resolved === 'string') return resolved;
    if (this.skips(resolved)) return 'skipped';
    const [before, pending, taken] = [this.screen, this.pending, this.written(step, resolved, from)];
    taken.yaml = pending + taken.yaml;
    this.listener.onAction?.();
    // The app may crash before the action returns.
    this.sent.push({ taken, number: this.session.log.steps + 1 });
    this.blocked = undefined;
    const result = await this.act(resolved.action);
    if (result.status !== 'ok' && !(result.status === 'refused' && PARTLY_DONE.includes(result.error.code))) {
      this.sent.pop();
      return this.outcomeOfRefusal(result);
    }
    this.pending = '';
    if (result.status !== 'ok') taken.yaml = pending + stepsText(linesOf(step, resolved, before, true));
    this.reportBlocked(taken.words);
    const hasLeft = await this.returnToApp();
    const keyOf = step.kind === 'scroll' ? fingerprint : step.kind === 'type' ? valuesOn : pageKey;
    taken.hadEffect = keyOf(before) !== keyOf(this.screen);
    if (hasLeft) return 'left';
    return result.status === 'ok' || taken.hadEffect ? 'taken' : 'ignored';
  }

  async hideKeyboard(): Promise<void> {
    if (this.screen.keyboard.length > 0)
      await this.assist({ action: 'hide_keyboard' }, { command: 'hideKeyboard' });
  }

  /** Returns whether the person may have used the device. */
  private async yieldToPerson(): Promise<boolean> {
    const { session } = this;
    session.signals.interrupt.throwIfAborted();
    const wasPaused = await session.waitWhilePaused();
    const interventions = session.control.takeInterventions();
    for (const each of interventions) if (each.kind === 'hint') this.hints.push(each.text);
    if (!wasPaused && interventions.length === 0) return false;
    const before = pageKey(this.screen);
    await session.observe();
    await this.returnToApp();
    return interventions.length > 0 || pageKey(this.screen) !== before;
  }

  private async find(step: Step): Promise<ReturnType<typeof resolveStep>> {
    if ('control' in step && !findControl(this.controls, step.control)) {
      await this.hideKeyboard();
      const isShown = (screen: Screen): boolean =>
        findControl(controlsOf(screen), step.control) !== undefined;
      await this.session.waitFor(isShown, { timeoutMs: TARGET_TIMEOUT_MS });
      await this.returnToApp();
    }
    return resolveStep(step, this.controls);
  }

  private wordsOf({ action, control }: ResolvedStep): string {
    return oneLine(formatAction(action, control && { element: control.element }, this.screen));
  }

  private outcomeOfRefusal(result: StepResult): StepOutcome {
    if (result.status === 'withdrawn') return 'interrupted';
    if (result.status === 'refused' && result.error.code === 'TARGET_STALE') return 'missing';
    if (result.status === 'refused' && result.error.code === 'TEXT_UNSUPPORTED')
      this.listener.onSkipped?.(result.words, result.error.message);
    return result.status === 'refused' && IGNORED.includes(result.error.code) ? 'ignored' : 'refused';
  }

  private reportBlocked(words: string): void {
    if (this.blocked !== undefined) this.listener.onSkipped?.(words, leadsAway(this.blocked));
  }

  private async act(action: DeviceAction, by: 'planner' | 'person' = 'planner'): Promise<StepResult> {
    const { session } = this;
    const result = await session.act({ action, by, seen: session.frame });
    if (result.status !== 'withdrawn') await session.control.stepTaken();
    return result;
  }

  /** An action that is needed between two steps. */
  private async assist(action: DeviceAction, line: Line, by?: 'person'): Promise<void> {
    await this.session.waitWhilePaused();
    this.listener.onAction?.();
    const [last, yaml] = [this.sent.at(-1)?.taken, stepsText([line])];
    // It belongs to the step that made it necessary, and goes if that step is removed.
    if (last && action.action !== 'hide_keyboard') last.yaml += yaml;
    else this.pending += yaml;
    await this.act(action, by);
  }

  /** Answers permission prompts, and comes back from other apps. Returns whether it had left. */
  private async returnToApp(): Promise<boolean> {
    const { session, start, app } = this;
    let [hasLeft, backs] = [false, 0];
    for (let actions = 0; actions < MAX_RETURN_ACTIONS; actions++) {
      // A page that is still loading has nothing on it.
      if (this.screen.app === app && !hasContent(this.screen)) await session.observe(hasContent);
      await session.evidence?.ruleOutCrash(this.screen);
      session.signals.interrupt.throwIfAborted();
      const { screen } = this;
      if (screen.locked) throw deviceLocked();
      // A browser shows its own error page when it goes back to a form that was sent.
      if (screen.app === app && !screen.unreadable && !screen.url?.startsWith('chrome-error:'))
        return hasLeft;
      if (await this.answerPrompt()) continue;
      hasLeft = true;
      if (start.isSite)
        await this.assist({ action: 'open_url', url: start.app }, launchLine(start), 'person');
      else if (
        session.device.capabilities.includes('history') &&
        !isHomeScreen(screen.app) &&
        backs++ < MAX_BACKS
      )
        await this.assist({ action: 'back' }, { command: 'back' });
      else
        await this.assist(
          { action: 'launch', package: app },
          launchLine(start, { stopApp: false }),
          'person',
        );
    }
    throw newError.LAUNCH_FAILED(
      `The explorer could not return to ${app} from ${readable(this.screen).app || 'an empty page'}.`,
      'Look at the screen, and close what covers the app.',
    );
  }

  /** Grants the permission only if the rules allow that. */
  private async answerPrompt(): Promise<boolean> {
    const choose = (fits: (id: string) => boolean): ResolvedStep | undefined => {
      const control = this.controls.find(({ element }) => fits(element.id));
      return control && { action: { action: 'tap', index: control.element.index }, control };
    };
    const [grant, deny] = [choose(grantsPermission), choose(deniesPermission)];
    const answer = grant && (this.skips(grant) ? deny : grant);
    if (!answer?.control) return false;
    const before = pageKey(this.screen);
    // Android does not ask every time.
    await this.assist(answer.action, {
      command: 'tapOn',
      value: { id: shortId(answer.control.element.id), optional: true },
    });
    return pageKey(this.screen) !== before;
  }
}
