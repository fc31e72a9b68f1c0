import { routeOf, sectionOf } from '#shared/explore/structure';
import type { Screen } from '#shared/screen/model';
import type { Control } from './controls';
import { isOrdinary } from './field-values';
import type {
  AppScreen,
  Arrival,
  Edge,
  LinkTarget,
  Route,
  Sighting,
  TakenStep,
  Tally,
  View,
} from './map-model';
import type { MovePlan } from './moves';
import { recognise } from './recognise';
import { keyOfStep, type Step } from './steps';

/** These bound the map of an app whose content never ends. */
const MAX_VIEWS = 40;
const MAX_OUTCOMES = 4;
const RARELY_USED = ['long_press', 'rotate', 'right', 'up'];

/** All that is known of the app: its screens, what can be done on each, and where that has led. */
export class AppMap {
  readonly screens: AppScreen[] = [];
  /** The view that the first start led to. */
  root?: View;
  private readonly routes = new Map<string, Route>();
  private readonly linkTargets = new Map<string, LinkTarget>();
  private readonly seenFamilies = new Set<string>();
  private readonly families = new Map<string, Tally>();

  constructor(readonly random: () => number) {}

  /** `plans` are asked for only if the view is new. */
  see(screen: Screen, controls: Control[], plans: () => MovePlan[], arrival: Arrival = {}): Sighting {
    const known = this.screens.length;
    const route =
      screen.url !== undefined && URL.canParse(screen.url)
        ? this.routeTo(routeOf(new URL(screen.url)))
        : undefined;
    const own = recognise(this.screens, screen, arrival, route?.view?.screen);
    const families = familiesOf(controls);
    const key = keyOfView(families);
    const old = own.views.get(key) ?? (own.views.size < MAX_VIEWS ? undefined : closestView(own, families));
    const view = old ?? { screen: own, families, edges: [] };
    if (route && !arrival.staysOn) route.view = view;
    if (old) return { view };
    own.views.set(key, view);
    for (const plan of plans()) this.addMove(view, plan);
    const { size } = this.seenFamilies;
    for (const family of families) this.seenFamilies.add(family);
    return {
      view,
      isNew: this.screens.length > known ? 'screen' : 'view',
      hasNewControls: this.seenFamilies.size > size,
    };
  }

  hasView(controls: Control[]): boolean {
    const key = keyOfView(familiesOf(controls));
    return this.screens.some(({ views }) => views.has(key));
  }

  addMove(view: View, { steps, penalty, control }: MovePlan): Edge {
    const { moves, groups } = view.screen;
    const kind = steps[0]?.kind ?? '';
    // Each view can be scrolled further, whatever the others could.
    const key =
      kind === 'scroll'
        ? `${view.screen.views.size} ${steps.map(keyOfStep).join()}`
        : steps.map(keyOfStep).join();
    // A link with a script or a plain `#` in place of an address is a button.
    const route =
      control?.link && !/#(?!!?\/)/.test(control.link.href) && /^http/.test(control.link.protocol)
        ? routeOf(control.link)
        : undefined;
    const move = moves.get(key) ?? {
      steps,
      penalty,
      tries: 0,
      jitter: this.random(),
      group: tallyOf(
        groups,
        `${kind} ${route ? sectionOf(route) : (control?.group ?? keyOfStep(steps.at(-1) as Step))}`,
      ),
      route: route && this.routeTo(route),
      // Few apps use long presses or scroll sideways, so what these show on one screen says much about the others.
      family:
        kind === 'tap'
          ? control && tallyOf(this.families, control.family)
          : RARELY_USED.includes(sortOf(steps))
            ? tallyOf(this.families, sortOf(steps))
            : undefined,
    };
    moves.set(key, move);
    const edge = view.edges.find((each) => each.move === move) ?? { move, surprises: 0 };
    if (!view.edges.includes(edge)) view.edges.push(edge);
    return edge;
  }

  /** `taken` is how the link would be tapped. */
  addLink(edge: Edge, address: string, taken: TakenStep): void {
    const target = this.linkTargets.get(address) ?? {};
    this.linkTargets.set(address, target);
    edge.link = { taken, target };
  }

  /** For a step that the app ignores. Finding that out takes seconds each time. */
  leaveOut({ moves }: AppScreen, step: Step): void {
    // A field may rightly refuse an edge value.
    if (step.kind === 'type' && !isOrdinary(step.text)) return;
    const isSame = (other: Step): boolean =>
      other.kind === step.kind &&
      (other.kind !== 'type' || step.kind !== 'type' || other.control.key === step.control.key);
    for (const move of moves.values()) {
      if (!move.steps.some(isSame)) continue;
      move.steps = move.steps.filter((each) => !isSame(each));
      move.isExcluded ||= !move.steps.some(({ kind }) => kind === 'type');
    }
  }

  /** `arrived` is missing if the move could not be finished, or has left the app. */
  record(from: View, edge: Edge, taken: TakenStep[], arrived?: Sighting): void {
    const { move } = edge;
    if (edge.to && edge.to !== arrived?.view) edge.surprises++;
    edge.to = arrived?.view;
    Object.assign(move, { tries: move.tries + 1, jitter: this.random() });
    for (const tally of [move.group, move.family]) {
      if (tally)
        tally.misses = arrived?.isNew === 'screen' ? 0 : tally.misses + (arrived?.hasNewControls ? 0.25 : 1);
    }
    const outcomes = (edge.outcomes ??= new Map<View, TakenStep[]>());
    if (!arrived) return;
    if (outcomes.size < MAX_OUTCOMES && !outcomes.has(arrived.view)) outcomes.set(arrived.view, taken);
    // Back is expected to undo the move.
    const back = arrived.view.edges.find((each) => each.move.steps[0]?.kind === 'back');
    if (back && move.steps[0]?.kind !== 'back' && leadsForward(from, arrived.view)) back.to = from;
  }

  private routeTo(parts: string[]): Route {
    const key = parts.join('/');
    const route = this.routes.get(key) ?? {};
    this.routes.set(key, route);
    return route;
  }
}

const sortOf = ([first]: Step[]): string =>
  first?.kind === 'scroll' ? first.direction : (first?.kind ?? '');

const familiesOf = (controls: Control[]): Set<string> =>
  new Set(controls.flatMap(({ family, isDisabled }) => (isDisabled ? [] : family)));

const keyOfView = (families: Set<string>): string => [...families].sort().join('\n');

/** Screens are numbered as they are found, so a deeper one usually has the higher number. */
const leadsForward = (from: View, to: View): boolean => to.screen.id > from.screen.id;

function tallyOf(tallies: Map<string, Tally>, key: string): Tally {
  const tally = tallies.get(key) ?? { misses: 0 };
  tallies.set(key, tally);
  return tally;
}

function closestView({ views }: AppScreen, families: Set<string>): View | undefined {
  const shared = (view: View): number =>
    [...view.families].filter((family) => families.has(family)).length - view.families.size / 2;
  return [...views.values()].reduce((best, view) => (shared(view) > shared(best) ? view : best));
}
