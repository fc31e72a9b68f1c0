import type { MappedScreen, WrittenStep } from '#shared/explore/exploration';
import { isAmong, mostAlike, routeOf, sectionOf, structureOf, titleOf } from '#shared/explore/structure';
import type { Screen } from '#shared/screen/model';
import type { Control } from './controls';
import { isOrdinary } from './field-values';
import type { MovePlan } from './moves';
import { keyOfStep, type Step } from './steps';

/** These bound the map of an app whose content never ends. */
const MAX_VIEWS = 40;
const MAX_STRUCTURES = 20;
const MAX_SCREENS = 2000;
const MAX_OUTCOMES = 4;
/** Scrolling and typing stay on a screen, unless hardly anything of it is left. */
const STILL_THE_SCREEN = 0.25;
/** A page with an open panel or a message is the same page. An app that has one address has several. */
const SAME_ADDRESS = 0.5;
const RARELY_USED = ['long_press', 'rotate', 'right', 'up'];

/** How often moves of one sort have shown nothing new. */
interface Tally {
  misses: number;
}

interface Route {
  view?: View;
}

export interface Move {
  steps: Step[];
  penalty: number;
  tries: number;
  /** Breaks ties, from the seed. */
  jitter: number;
  /** Shared by the rows of a list, and by the same control on other screens. */
  group: Tally;
  family?: Tally;
  /** For a link: what its address showed when it was last open, whatever led there. */
  route?: Route;
  /** Set if it must not be taken, or not again. */
  isExcluded?: boolean;
  /** Set while a device is on its way to it. */
  isClaimed?: boolean;
}

/** A step that was sent to the device. */
export interface TakenStep extends WrittenStep {
  step: Step;
  from: View;
  to: View;
  hadEffect: boolean;
  /** The title of the page that it opened, if it did. Pages of one structure are one screen, whatever their titles. */
  title?: string;
}

interface LinkTarget {
  view?: View;
  title?: string;
}

/** A move as it can be taken from one view. */
export interface Edge {
  move: Move;
  /** Where it is expected to lead. */
  to?: View;
  /** How often it has led somewhere else. */
  surprises: number;
  /** Where it has led, and by which steps. */
  outcomes?: Map<View, TakenStep[]>;
  /** For a link. Another link to the same address shows where this one leads. */
  link?: { taken: TakenStep; target: LinkTarget };
}

/** A screen with one set of controls. Scrolling a list gives another view of the same screen. */
export interface View {
  screen: AppScreen;
  families: Set<string>;
  edges: Edge[];
}

export interface AppScreen extends Pick<
  MappedScreen,
  'id' | 'title' | 'structures' | 'hasImage' | 'isBlank' | 'assertion' | 'accessibility'
> {
  views: Map<string, View>;
  moves: Map<string, Move>;
  groups: Map<string, Tally>;
  /** The reason for each action that was skipped, by its words. */
  skipped: Map<string, string>;
  /** The shortest way by which it was reached, without its detours. */
  walked?: TakenStep[];
  /** The long list whose row led to it first. */
  list?: Tally;
}

/** How a screen was reached. */
export interface Arrival {
  /** The screen before a step that does not open another one, such as scrolling. */
  staysOn?: AppScreen;
  /** The long list whose row was tapped. */
  list?: Tally;
}

export interface Sighting {
  view: View;
  isNew?: 'screen' | 'view';
  hasNewControls?: boolean;
}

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
    const own = this.screenOf(screen, arrival, route?.view?.screen);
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

  private screenOf(screen: Screen, { staysOn, list }: Arrival, ofAddress?: AppScreen): AppScreen {
    const { screens } = this;
    const structure = structureOf(screen);
    const least = screen.url === undefined ? STILL_THE_SCREEN : Number.MIN_VALUE;
    const own =
      (staysOn && mostAlike({ ...structure, menu: undefined }, [staysOn], least)) ??
      mostAlike(structure, screens) ??
      (ofAddress && mostAlike(structure, [ofAddress], SAME_ADDRESS)) ??
      // What the rows of a long list lead to is one screen, even if each has its own title and rows.
      (list &&
        mostAlike(
          { ...structure, menu: undefined },
          screens.filter((each) => each.list === list),
        )) ??
      screens[MAX_SCREENS - 1] ??
      this.add(screen, list);
    if (own.structures.length < MAX_STRUCTURES && !isAmong(structure, own.structures, 1))
      own.structures.push(structure);
    return own;
  }

  private add(screen: Screen, list?: Tally): AppScreen {
    const added: AppScreen = {
      id: this.screens.length,
      title: titleOf(screen),
      structures: [],
      hasImage: false,
      isBlank: false,
      assertion: '',
      accessibility: [],
      views: new Map(),
      moves: new Map(),
      groups: new Map(),
      skipped: new Map(),
      list,
    };
    this.screens.push(added);
    return added;
  }
}

/** Where an edge is known to lead, and by which steps. */
export function outcomesOf({ outcomes, link, move }: Edge): [View, TakenStep[]][] {
  if (outcomes || !link?.target.view || move.isExcluded) return [...(outcomes ?? [])];
  const { view, title } = link.target;
  return [[view, [{ ...link.taken, to: view, title }]]];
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
