import { type Entry, type Run, takenOf } from '#shared/runs/fold';
import type { Screen } from '#shared/screen/model';
import { type GoalInstruction, parseGoal } from '../../agent/planners/literal/instructions';
import { locate } from '../../agent/planners/literal/locate';

/** The instructions of a goal that end in "if it appears", and which of the run's steps carried them out. */
export class OptionalSteps {
  private readonly instructions: GoalInstruction[];
  /** How many instructions the run has reached. */
  private reached = 0;

  constructor(private readonly run: Run) {
    this.instructions = run.start.kind === 'goal' ? parseGoal(run.start.goal).instructions : [];
  }

  /**
   * Moves on to an entry. Returns whether it is optional, and the optional instructions before it whose target did not
   * appear. They left no step in the run, but a replay may need them.
   */
  reach(entry: Entry, screen: Screen): { isOptional: boolean; skipped: GoalInstruction[] } {
    const position = this.positionOf(entry, screen);
    if (position < 0) return { isOptional: false, skipped: [] };
    const skipped = this.instructions.slice(this.reached, position).filter(({ optional }) => optional);
    this.reached = Math.max(this.reached, position + 1);
    return { isOptional: this.instructions[position]?.optional === true, skipped };
  }

  /** Those after the last step. A run that ended early never reached them. */
  rest(): GoalInstruction[] {
    const isComplete = ['passed', 'unverified'].includes(this.run.ending?.outcome ?? '');
    return isComplete ? this.instructions.slice(this.reached).filter(({ optional }) => optional) : [];
  }

  private positionOf(entry: Entry, screen: Screen): number {
    const next = (fits: (instruction: GoalInstruction) => boolean): number =>
      this.instructions.findIndex((each, position) => position >= this.reached && fits(each));
    if (entry.kind !== 'step') return next(({ kind }) => entry.kind === 'check' && kind === 'check');
    const { plan = [], by } = entry.proposal;
    if (by === 'person') return -1;
    // The literal planner's plan is the instructions that are left. A model's step is recognised by its target.
    if (this.run.start.planner?.kind === 'literal') {
      const position = this.instructions.length - plan.length;
      return this.instructions[position]?.words === plan[0] && plan.length > 0 ? position : -1;
    }
    const index = takenOf(entry).target?.index;
    return next(
      (each) =>
        'target' in each &&
        each.target !== undefined &&
        locate(each.target, screen).some((element) => element.index === index),
    );
  }
}
