import { newError, TapwardenError } from '#shared/errors';
import type { Selector } from '#shared/flows/selector';
import type { Screen, UiNode } from '#shared/screen/model';
import { valueOf } from '#shared/screen/node-traits';
import { nodeMatcher } from '#shared/selectors/screen-patterns';
import { type Flow, type FlowStep, isStepOf, stepsIn } from '../parse/flow';

interface Entry {
  step: FlowStep;
  error: TapwardenError;
  /** The field as it was after the typing. */
  field: UiNode;
  isCopied?: boolean;
}

const holdsSame = ({ field }: Entry, node: UiNode): boolean =>
  valueOf(field) === '' ? node.id === field.id && node.text === field.text : node.text === field.text;

/** The texts that did not arrive as typed. Each fails the run, unless the test asserts its field's value. */
export class Mistyped {
  private entries: Entry[] = [];

  constructor(private readonly flow: Flow) {}

  /** Throws the error at once if no assertion can follow, so that nothing is submitted with the wrong text. */
  add(step: FlowStep, { message }: TapwardenError, field: UiNode | undefined): void {
    const next = "If that is expected, assert the field's text, or make the step optional.";
    const error = newError.TEXT_NOT_TYPED(message, next);
    const steps = stepsIn(this.flow);
    const mayBeAsserted = steps
      .slice(steps.indexOf(step) + 1)
      .some((later) => isStepOf(later, 'assertVisible', 'extendedWaitUntil', 'copyTextFrom'));
    if (!field || !mayBeAsserted) throw error;
    this.entries.push({ step, error, field });
  }

  /** The selector must fit the text itself, and not only the field's hint or id. */
  asserted({ text: pattern }: Selector, node: UiNode, screen: Screen): void {
    if (pattern === undefined || this.entries.length === 0) return;
    const fitsText = nodeMatcher({ of: 'value', pattern }, screen)(node);
    this.entries = this.entries.filter((entry) => !(fitsText && holdsSame(entry, node)));
  }

  copied(node: UiNode): void {
    for (const entry of this.entries) entry.isCopied ||= holdsSame(entry, node);
  }

  /** An `assertTrue` has passed, which may be about a text that was copied. */
  scriptAsserted(): void {
    this.entries = this.entries.filter(({ isCopied }) => !isCopied);
  }

  get first(): Pick<Entry, 'step' | 'error'> | undefined {
    return this.entries[0];
  }
}
