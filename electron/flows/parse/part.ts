import { newError } from '#shared/errors';
import type { Part } from '#shared/flows/results';
import { type Flow, type FlowStep, stepsIn } from './flow';

/** A part of a flow, with the flow's variables. It has the opening and closing hooks only if it includes that end. */
export function partOf(flow: Flow, { kind, line }: Part): Flow {
  const isOnLine = (step: FlowStep): boolean =>
    step.source === flow.source && step.line <= line && line <= step.lastLine;
  // A step inside a loop or a condition can run alone, but a run cannot begin or end there.
  const step = kind === 'step' ? stepsIn(flow).findLast(isOnLine) : flow.steps.find(isOnLine);
  if (!step)
    throw newError.USAGE(`Line ${line} is not part of an enabled step.`, 'Put the cursor on a step.');
  const position = flow.steps.indexOf(step);
  return {
    ...flow,
    name: `${flow.name}, ${{ step: '', to: 'up to ', from: 'from ' }[kind]}line ${step.line}`,
    onStart: kind === 'to' ? flow.onStart : [],
    steps: { step: [step], to: flow.steps.slice(0, position + 1), from: flow.steps.slice(position) }[kind],
    onComplete: kind === 'from' ? flow.onComplete : [],
  };
}
