import type { MappedScreen, WrittenStep } from '#shared/explore/exploration';
import type { Step } from './steps';

/** How often moves of one sort have shown nothing new. */
export interface Tally {
  misses: number;
}

export interface Route {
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

export interface LinkTarget {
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

/** Where an edge is known to lead, and by which steps. */
export function outcomesOf({ outcomes, link, move }: Edge): [View, TakenStep[]][] {
  if (outcomes || !link?.target.view || move.isExcluded) return [...(outcomes ?? [])];
  const { view, title } = link.target;
  return [[view, [{ ...link.taken, to: view, title }]]];
}
