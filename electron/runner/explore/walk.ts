import { sleep } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import { titleOf } from '#shared/explore/structure';
import type { RunResult } from '#shared/runs/events';
import { containsPhrase, count } from '#shared/text';
import type { AppMap } from '../../agent/planners/explorer/app-map';
import type {
  AppScreen,
  Arrival,
  Edge,
  Move,
  Sighting,
  TakenStep,
  View,
} from '../../agent/planners/explorer/map-model';
import { chooseMove } from '../../agent/planners/explorer/choose-move';
import { findControl, refOf } from '../../agent/planners/explorer/controls';
import { withoutDetours } from '../../agent/planners/explorer/map-summary';
import { longFormMoves, movesOn, type MovePlan } from '../../agent/planners/explorer/moves';
import { keyOfStep, resolveStep, type Step } from '../../agent/planners/explorer/steps';
import type { RunSession } from '../../session/run-session';
import type { AppStart } from './app-start';
import { Driver, type StepOutcome } from './driver';
import type { ModelHelp } from './model-help';
import { signsOut } from './safety';

/** A longer walk would make its run slow to open, and its crash slow to minimise. */
const MAX_WALK_STEPS = 200;
const MAX_LINKS = 60;
const MAX_SCROLLS = 10;
const LONG_LIST_ROWS = 10;
const GOES_ON: StepOutcome[] = ['taken', 'needless', 'ignored'];
const SIGN_OUT_PENALTY = 28;
/** A crash may follow the last step. */
const LAST_STEP_MS = 500;

export interface WalkContext {
  map: AppMap;
  appStart: AppStart;
  help?: ModelHelp;
  /** Counts one step. It throws LIMIT_REACHED if none is left. */
  countStep: () => void;
  onNewView: (view: View, isNewScreen: boolean, session: RunSession) => Promise<void>;
  onProgress: () => Promise<void>;
}

/** One run of the explorer: from a start of the app until a crash, a sign-out, or until starting again is the shortest way. */
export class Walk {
  driver?: Driver;
  /** The move that was begun last. */
  move?: Move;
  steps = 0;
  private screen?: AppScreen;
  private readonly skippedEarly: [words: string, reason: string][] = [];

  constructor(private readonly context: WalkContext) {}

  async run(session: RunSession): Promise<RunResult> {
    const { appStart, countStep } = this.context;
    await appStart.run(session);
    try {
      this.driver = await Driver.open(session, appStart.start, {
        onAction: () => (countStep(), this.steps++),
        onSkipped: (...skipped) =>
          this.screen ? this.screen.skipped.set(...skipped) : this.skippedEarly.push(skipped),
      });
      await this.explore(this.driver);
    } catch (error) {
      if (!(error instanceof TapwardenError && error.code === 'LIMIT_REACHED')) throw error;
    }
    await sleep(LAST_STEP_MS, session.signals.interrupt);
    return {
      outcome: 'unverified',
      reason: `The explorer took ${count(this.steps, 'step')}, and the app did not crash.`,
    };
  }

  private async explore(driver: Driver): Promise<void> {
    const { map, help, onProgress } = this.context;
    const { view: root } = await this.look(driver);
    map.root ??= root;
    for (const skipped of this.skippedEarly) root.screen.skipped.set(...skipped);
    let view: View | undefined = root;
    // A move that is skipped or not found sends nothing, so turns are counted too.
    for (let turns = 0; view && Math.max(turns, this.steps) < MAX_WALK_STEPS; turns++) {
      const suggested: MovePlan | undefined =
        (await this.hinted(driver)) ?? (await help?.suggest(view, driver));
      const edge: Edge | undefined = suggested && map.addMove(view, suggested);
      const choice: ReturnType<typeof chooseMove> = edge
        ? { target: edge.move, next: edge }
        : chooseMove(view, root);
      if (!choice || choice.next === 'restart') return;
      const { target } = choice;
      target.isClaimed = true;
      view = await this.follow(driver, view, choice.next).finally(() => (target.isClaimed = false));
      await onProgress();
    }
  }

  /** A hint names a control to tap next. */
  private async hinted({ hints, controls, session }: Driver): Promise<MovePlan | undefined> {
    const hint = hints.shift();
    if (hint === undefined) return undefined;
    const [control] = controls
      .filter(({ element }) => containsPhrase(hint, element.texts[0] ?? ''))
      .sort((a, b) => (b.element.texts[0]?.length ?? 0) - (a.element.texts[0]?.length ?? 0));
    if (!control)
      await session.log.record({
        type: 'noted',
        about: 'guard',
        text: 'The hint names no control on this screen.',
      });
    return control && { steps: [{ kind: 'tap', control: refOf(control) }], penalty: 0, control };
  }

  /** Returns the view that the move has led to. Undefined if the app has signed out. */
  private async follow(driver: Driver, from: View, edge: Edge): Promise<View | undefined> {
    const { map, appStart } = this.context;
    const move = (this.move = edge.move);
    const [earlier, arrival] = [driver.trace.length, arrivalOf(move, from, driver)];
    const isSignOut = move.steps.some((step) => {
      const control = step.kind === 'tap' ? findControl(driver.controls, step.control) : undefined;
      return control !== undefined && signsOut(control);
    });
    let outcome: StepOutcome = 'taken';
    for (const step of move.steps) {
      outcome = await (step.kind === 'scroll' ? this.scroll(driver, step, from) : driver.take(step, from));
      if (outcome === 'ignored') map.leaveOut(from.screen, step);
      if (!GOES_ON.includes(outcome)) break;
    }
    // A control that opens another app is not tapped a second time.
    if (outcome === 'skipped' || (outcome === 'left' && move.steps[0]?.kind === 'tap'))
      move.isExcluded = true;
    const taken = driver.trace.slice(earlier);
    const isWhole = GOES_ON.includes(outcome);
    const sighting = await this.look(driver, isWhole ? arrival : {});
    if (outcome !== 'interrupted')
      map.record(from, edge, taken, isWhole && taken.length > 0 ? sighting : undefined);
    const last = taken.at(-1);
    if (last) {
      last.to = sighting.view;
      if (sighting.isNew === 'view') this.addLongForms(driver, last);
      if (last.to.screen !== from.screen) noteArrival(driver, last, isWhole ? edge : undefined);
    }
    if (!appStart.isSignedOut(driver.screen) && !(isSignOut && isWhole && appStart.start.setup))
      return sighting.view;
    move.isExcluded = true;
    return undefined;
  }

  /** Scrolling down may show the button of a form whose fields were above. */
  private addLongForms({ screen, controls }: Driver, { step, from }: TakenStep): void {
    if (step.kind !== 'scroll' || step.direction !== 'down') return;
    const typing = from.edges.flatMap(({ move }) =>
      move.steps.every(({ kind }) => kind === 'type') && !move.isExcluded ? move : [],
    );
    for (const plan of longFormMoves(typing, [step], screen, controls)) this.context.map.addMove(from, plan);
  }

  /** Rows that differ only in a number give the same view, so it goes on until there are other controls. */
  private async scroll(driver: Driver, step: Step, from: View): Promise<StepOutcome> {
    for (let scrolls = 1; ; scrolls++) {
      const outcome = await driver.take(step, from);
      const isSameView = driver.controls.every(
        ({ family, isDisabled }) => isDisabled || from.families.has(family),
      );
      if (outcome !== 'taken' || !isSameView || !driver.trace.at(-1)?.hadEffect || scrolls === MAX_SCROLLS)
        return outcome;
    }
  }

  private async look(driver: Driver, arrival?: Arrival): Promise<Sighting> {
    const { map, onNewView } = this.context;
    const { session } = driver;
    // The keyboard takes room from the page, which is not another view of it.
    if (driver.screen.keyboard.length > 0 && !map.hasView(driver.controls)) await driver.hideKeyboard();
    const { screen, controls } = driver;
    const plans = (): MovePlan[] =>
      movesOn(screen, controls, session.device.capabilities).map((plan) =>
        plan.control && signsOut(plan.control) ? { ...plan, penalty: plan.penalty + SIGN_OUT_PENALTY } : plan,
      );
    const sighting = map.see(screen, controls, plans, arrival);
    const { view, isNew } = sighting;
    this.screen = view.screen;
    if (!isNew) return sighting;
    this.excludeRisky(view, driver);
    this.addLinks(view, driver);
    await onNewView(view, isNew === 'screen', session);
    return sighting;
  }

  /** A site's menu is on every page, so the shortest way to a page is seldom the one by which it was found. */
  private addLinks(view: View, driver: Driver): void {
    for (const edge of view.edges.filter(({ move }) => move.route && !move.isExcluded).slice(0, MAX_LINKS)) {
      const [step] = edge.move.steps;
      const resolved = step && resolveStep(step, driver.controls);
      if (step && typeof resolved === 'object' && resolved.control?.link)
        this.context.map.addLink(edge, resolved.control.link.href, driver.written(step, resolved, view));
    }
  }

  /** So that no step is spent on the way to a move that would be skipped. Each step is judged again when it is taken. */
  private excludeRisky({ edges }: View, driver: Driver): void {
    // A form's button may be disabled until the form is filled.
    const controls = driver.controls.map((control) => ({ ...control, isDisabled: false }));
    const isSignIn = this.context.appStart.isSignedOut(driver.screen);
    const verdicts = new Map<string, boolean>();
    const isSkipped = (step: Step): boolean => {
      const key = keyOfStep(step.kind === 'type' ? { ...step, text: '' } : step);
      const resolved = verdicts.has(key) ? 'needless' : resolveStep(step, controls);
      if (typeof resolved !== 'string') verdicts.set(key, driver.skips(resolved));
      return verdicts.get(key) === true;
    };
    for (const { move } of edges) if (isSignIn || move.steps.some(isSkipped)) move.isExcluded = true;
  }
}

/** For a step that opened another screen. `edge` is given if its whole move was taken. */
function noteArrival(driver: Driver, last: TakenStep, edge?: Edge): void {
  const { screen } = last.to;
  last.title = titleOf(driver.screen);
  if (edge?.link) Object.assign(edge.link.target, { view: last.to, title: last.title });
  const way = withoutDetours(driver.trace);
  if (!screen.walked || (last.title === screen.title && way.length < screen.walked.length))
    screen.walked = way;
}

function arrivalOf({ steps, group }: Move, from: View, { controls }: Driver): Arrival {
  const last = steps.at(-1);
  if (
    last?.kind === 'type' ||
    last?.kind === 'rotate' ||
    (last?.kind === 'scroll' && last.direction !== 'right')
  )
    return { staysOn: from.screen };
  const own = last?.kind === 'tap' ? findControl(controls, last.control)?.group : undefined;
  return controls.filter((control) => control.group === own).length >= LONG_LIST_ROWS ? { list: group } : {};
}
