import { isCoordinate } from '#shared/actions/coordinates';
import { findCurrent, fingerprint } from '#shared/screen/current';
import type { Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import type { PlannerInput } from '../../planner';
import type { Move } from './reply';

/** Fields are left out, because their labels hold their values. */
const textsOf = ({ elements }: Screen): string[] =>
  elements.flatMap((element) => (element.role !== 'field' && element.label ? elementName(element) : []));

/** The actions of one reply that come after its first. The model chose them all for the screen `seen`. */
export class ActionQueue {
  constructor(
    private readonly moves: Move[],
    private readonly seen: Screen,
  ) {}

  get length(): number {
    return this.moves.length;
  }

  /** The next action, with its index on the current screen. Undefined if the model must look again first. */
  take({ frame: { screen }, feedback, interventions, advice }: PlannerInput): Move | undefined {
    const [move] = this.moves;
    const wentWell = feedback?.status === 'ok' && !feedback.edited && interventions.length === 0 && !advice;
    // A claim of success must come from a screen that the model has seen.
    if (!move || !wentWell || move.action.action === 'done' || this.isUnexpected(screen)) return undefined;
    const current = Object.entries(move.action).map(([name, value]) => [
      name,
      this.onScreen(screen, name, value),
    ]);
    if (current.some(([, value]) => value === null)) return undefined;
    this.moves.shift();
    return { ...move, action: Object.fromEntries(current) as Move['action'] };
  }

  private isUnexpected(now: Screen): boolean {
    const { seen } = this;
    const known = new Set(textsOf(seen));
    const isElsewhere = now.app !== seen.app || now.window !== seen.window || now.url !== seen.url;
    return isElsewhere || now.doubtful === true || textsOf(now).some((text) => !known.has(text));
  }

  /** An argument as it is on the current screen, or null if what it pointed to cannot be found there. */
  private onScreen(now: Screen, name: string, value: unknown): unknown {
    const { seen } = this;
    if (name.endsWith('index') && typeof value === 'number') {
      const element = seen.elements[value - 1];
      return (element && findCurrent(element, seen, now)?.index) ?? null;
    }
    const isPosition = isCoordinate(name) || Array.isArray(value);
    return isPosition && fingerprint(now) !== fingerprint(seen) ? null : value;
  }
}
