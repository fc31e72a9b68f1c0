import type { ActionName } from '#shared/actions/catalogue';
import type { CommandName } from '#shared/flows/commands';
import { revisionOf } from '#shared/flows/line-statuses';
import type { Values } from '#shared/flows/values';
import type { Source } from './source';

/** One of a flow's commands, or an action of the catalogue. */
export type Instruction =
  | { command: CommandName; args: Values }
  /** `words` names the target in DroidClaw's way. */
  | { action: ActionName; args: Values; words?: string };

/** Its values are as they were written: expressions are filled in each time that it runs. */
export type FlowStep = Instruction & {
  source: Source;
  /** Where it is in its file. */
  line: number;
  lastLine: number;
  /** The YAML after the command's name. */
  node: unknown;
  /** As it was written, on one line. */
  summary: string;
  label?: string;
  optional?: string;
  condition?: unknown;
  steps?: FlowStep[];
  subflow?: Flow;
  script?: { file: string; code: string };
  /** The step after it in its list. */
  next?: FlowStep;
  /** The step whose `commands` contain it. */
  parent?: FlowStep;
};

export interface Flow {
  source: Source;
  name: string;
  appId?: string;
  tags: string[];
  env: Record<string, string>;
  properties: Record<string, string>;
  onStart: FlowStep[];
  steps: FlowStep[];
  onComplete: FlowStep[];
  /** A workflow's later steps run even after one has failed. */
  continueOnFailure?: boolean;
  /** Patterns of a web page's errors that do not fail the run. */
  expectedErrors?: string[];
  /** A server error fails the run also if a script of the page made the request. */
  failOnServerError?: boolean;
  /** The written case that it was imported from. */
  case?: { id: string; section?: string; preconditions?: string };
  /** It runs once for each of these rows of variables. */
  data?: Record<string, string>[];
  /** The folder that was given to be run, if the flow was found in one. */
  suiteFolder?: string;
}

/** Every step that a flow may reach, in its sub-flows too, each once. */
export function stepsIn(flow: Flow, seen = new Set<Flow>()): FlowStep[] {
  if (seen.has(flow)) return [];
  seen.add(flow);
  const within = (step: FlowStep): FlowStep[] => [
    step,
    ...(step.steps ?? []).flatMap(within),
    ...(step.subflow ? stepsIn(step.subflow, seen) : []),
  ];
  return [...flow.onStart, ...flow.steps, ...flow.onComplete].flatMap(within);
}

export const isStepOf = (step: FlowStep | undefined, ...names: CommandName[]): boolean =>
  step !== undefined && 'command' in step && names.includes(step.command);

/** Changes when the flow, one of its sub-flows or one of its scripts does. */
export const revisionOfFlow = (flow: Flow): number =>
  revisionOf(
    [
      flow.source.revision,
      ...stepsIn(flow).flatMap(({ subflow, script }) => subflow?.source.revision ?? script?.code ?? []),
    ].join(),
  );
