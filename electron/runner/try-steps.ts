import path from 'node:path';
import type { Result } from '#shared/contract';
import { newError } from '#shared/errors';
import { secretsNamedIn } from '#shared/secret-references';
import { literalPlanner } from '../agent/planners/literal/literal-planner';
import { FlowReader } from '../flows/parse/reader';
import { runFlow } from '../flows/run/flow-runner';
import type { RunManager } from './run-manager';

/** The person has just seen the element, so a long wait would only delay the answer. */
const TIMEOUT_MS = 3000;

/** Runs a few steps of a test within the device's manual run, exactly as the test will run them. */
export async function trySteps(
  { services, manual }: RunManager,
  device: string,
  given: string,
): Promise<Result<'flows.try'>> {
  const { secrets, preferences, files } = services;
  await secrets.load({ again: true });
  const steps = secrets.mask(given);
  const file = path.join(files, 'New step');
  const reader = new FlowReader(new Map([[file, steps]]));
  const flow = await reader.read(file);
  if (!flow || reader.errors[0]) throw newError.INVALID_FLOW(reader.errors[0]?.message ?? '');
  const agentConfig = await preferences.agentConfig();
  const { outcome, reason } = await manual.during(device, (session, signal) =>
    session.signals.replacedBy(signal, () =>
      runFlow(session, flow, {
        agent: { plannerSession: literalPlanner.open(session.log), agentConfig, folder: files },
        variables: {},
        allowedHosts: [],
        secrets: secretsNamedIn(steps),
        timeoutMs: TIMEOUT_MS,
        output: files,
        suiteFolder: files,
      }),
    ),
  );
  return {
    steps,
    failure: outcome === 'passed' ? undefined : secrets.mask(reason.replace(/^.*?New step:\d+: /, '')),
  };
}
