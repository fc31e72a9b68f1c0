import pLimit from 'p-limit';
import { explain, TapwardenError } from '#shared/errors';
import { screenText } from '#shared/screen/text';
import type { ModelHelpers } from '../../actions/prepare';
import type { PlannerFactory } from '../../agent/planner';
import type { AppScreen, View } from '../../agent/planners/explorer/map-model';
import { refOf } from '../../agent/planners/explorer/controls';
import { isField, type MovePlan } from '../../agent/planners/explorer/moves';
import type { Step } from '../../agent/planners/explorer/steps';
import { nullRunLog } from '../../runs/store/run-log';
import type { Driver } from './driver';

const MAX_QUESTIONS = 20;
/** A form has been sent this often before the explorer counts as stuck on it. */
const FAILED_ATTEMPTS = 3;

function isStuckOn(screen: AppScreen): boolean {
  const edges = [...screen.views.values()].flatMap((view) => view.edges);
  const sent = edges.filter(({ move, outcomes }) => move.steps[0]?.kind === 'type' && outcomes);
  return (
    sent.length >= FAILED_ATTEMPTS &&
    sent.every(({ to }) => !to || to.screen === screen || to.screen.title === screen.title)
  );
}

/** Asks the model, once for each screen, how to fill a form that accepts none of the explorer's own values. */
export class ModelHelp {
  private readonly asked = new Set<string>();
  private readonly mutex = pLimit(1);
  private helpers?: ModelHelpers;
  private log = nullRunLog;

  constructor(
    planner: PlannerFactory,
    private readonly note: (text: string) => void,
  ) {
    // One session, so that the cap covers the whole exploration. Each reply is logged in the run that asked.
    this.helpers = planner.open({ ...nullRunLog, record: (event) => this.log.record(event) }).helpers;
  }

  async suggest(
    { screen: known }: View,
    { session, screen, controls }: Driver,
  ): Promise<MovePlan | undefined> {
    const { helpers, asked } = this;
    if (!helpers || asked.size >= MAX_QUESTIONS || asked.has(known.title) || !isStuckOn(known))
      return undefined;
    asked.add(known.title);
    const signal = session.signals.interrupt;
    try {
      const { inputs, tap } = await this.mutex(
        () => ((this.log = session.log), helpers.fillForm(screenText(screen), signal)),
      );
      const steps = [...inputs, { index: tap, text: undefined }].flatMap(({ index, text }): Step[] => {
        const control = controls.find(({ element }) => element.index === index);
        if (!control || isField(control) !== (text !== undefined)) return [];
        return [
          text === undefined
            ? { kind: 'tap', control: refOf(control) }
            : { kind: 'type', control: refOf(control), text },
        ];
      });
      return steps.length > 0 ? { steps, penalty: 0 } : undefined;
    } catch (thrown) {
      signal.throwIfAborted();
      const error = TapwardenError.from(thrown);
      this.helpers = undefined;
      this.note(
        `The model is not asked any more. ${error.code === 'LIMIT_REACHED' ? 'Another request could exceed its cap.' : explain(error)}`,
      );
      return undefined;
    }
  }
}
