import { newError } from '#shared/errors';
import type { RunResult } from '#shared/runs/events';
import { secretsNamedIn } from '#shared/secret-references';
import { literalPlanner } from '../agent/planners/literal/literal-planner';
import type { Flow } from '../flows/parse/flow';
import { formatDiagnostic } from '../flows/parse/paths';
import { FlowReader } from '../flows/parse/reader';
import type { FlowOptions } from '../flows/run/command-context';
import { runFlow } from '../flows/run/flow-runner';
import type { Services } from '../services/services';
import type { RunSession } from '../session/run-session';
import { MAESTRO_TIMEOUT_MS, valuesIn, withInherited } from './kinds/flow';

/** `text` is used in place of the file's content. */
export async function readFlow(file: string, text?: string, format = formatDiagnostic): Promise<Flow> {
  const reader = new FlowReader(new Map(text === undefined ? [] : [[file, text]]));
  const [flow, error] = [await reader.read(file), reader.errors[0]];
  if (flow && !error) return flow;
  throw newError.INVALID_FLOW(error ? format(error) : `${file} cannot be read.`, 'Nothing ran.');
}

/** Runs a flow inside a run of another kind. Its goals ask no model, so that they add no cost to that run. */
export async function playFlow(
  { preferences, env, files }: Services,
  session: RunSession,
  flow: Flow,
  options: Partial<FlowOptions> = {},
): Promise<RunResult> {
  const variables = withInherited(env);
  return runFlow(session, flow, {
    agent: {
      plannerSession: literalPlanner.open(session.log),
      agentConfig: await preferences.agentConfig(),
      folder: files,
    },
    variables: { ...variables, MAESTRO_DEVICE_UDID: session.device.id },
    allowedHosts: [],
    secrets: secretsNamedIn(valuesIn([flow], variables)),
    timeoutMs: MAESTRO_TIMEOUT_MS,
    output: files,
    suiteFolder: files,
    ...options,
  });
}
