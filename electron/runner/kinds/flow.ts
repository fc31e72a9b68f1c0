import path from 'node:path';
import { abortable } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import { type CommandName, modelCommands } from '#shared/flows/commands';
import type { Ask } from '#shared/runs/events';
import type { RecordingLevel } from '#shared/runs/evidence';
import { secretsNamedIn } from '#shared/secret-references';
import type { Condition } from '#shared/suites/conditions';
import { literalPlanner } from '../../agent/planners/literal/literal-planner';
import { type Flow, isStepOf, stepsIn } from '../../flows/parse/flow';
import { runFlow } from '../../flows/run/flow-runner';
import type { Services } from '../../services/services';
import type { Environment } from '../../system/processes';
import { requireSecrets, type RunKind } from '../run-kind';

export const MAESTRO_TIMEOUT_MS = 17_000;

export interface FlowSettings {
  /** For what a planner proposes. A flow's own steps are never asked about. */
  ask: Ask;
  variables: Record<string, string>;
  allowedHosts: string[];
  /** The flow's own folder by default. */
  output?: string;
  timeoutMs?: number;
  /** These two come from the settings by default. */
  recording?: RecordingLevel;
  video?: boolean;
  /** The first run of those that this one repeats. */
  series?: string;
  /** Set if it continues from where an earlier flow or the person has left the device. */
  continues?: boolean;
  /** Set for a part of a test, whose effect the person wants to see. */
  keepsSettings?: boolean;
}

/** As in Maestro, environment variables that start with `MAESTRO_` are a flow's variables too. */
export function withInherited(env: Environment, given: Record<string, string> = {}): Record<string, string> {
  const inherited = Object.entries(env).filter(([name, value]) => name.startsWith('MAESTRO_') && value);
  return { ...(Object.fromEntries(inherited) as Record<string, string>), ...given };
}

const has = (flow: Flow, ...commands: CommandName[]): boolean =>
  stepsIn(flow).some((step) => isStepOf(step, ...commands));

export const valuesIn = (flows: Flow[], variables: FlowSettings['variables']): string =>
  JSON.stringify([
    variables,
    flows.map((flow) => [flow.env, stepsIn(flow).map(({ args, subflow }) => [args, subflow?.env])]),
  ]);

/** What keeps each flow from running on any device. Throws it if that leaves no flow to run. */
export async function preflight(
  services: Services,
  flows: Flow[],
  { variables }: Pick<FlowSettings, 'variables'>,
  signal: AbortSignal,
): Promise<Map<Flow, TapwardenError>> {
  const blocked = new Map<Flow, TapwardenError>();
  await abortable(services.secrets.load({ again: true }), signal);
  for (const flow of flows) {
    try {
      await requireSecrets(services, valuesIn([flow], variables), signal);
      const configError =
        has(flow, 'goal', ...modelCommands) && (await services.preferences.planner()).configError;
      if (configError) throw configError;
    } catch (error) {
      signal.throwIfAborted();
      blocked.set(flow, TapwardenError.from(error));
    }
  }
  const [first] = blocked.values();
  if (first && blocked.size === flows.length) throw first;
  return blocked;
}

/** A flow's place in a suite run. */
interface SuitePlace {
  suite?: string;
  build?: string;
  installedApp?: string;
  row?: number;
  condition?: Condition;
}

export type FlowSpec = FlowSettings & SuitePlace & { flow: Flow };

export const flowRun: RunKind<FlowSpec> = async (spec, { services: { preferences }, openAgent }) => {
  const { flow, ask, variables, recording, series, suite, build, row, condition, installedApp } = spec;
  const { file } = flow.source;
  // Without goals and AI commands a model is only asked for repairs, so one that is set up wrongly stops nothing.
  const wanted = await preferences.planner().catch(() => undefined);
  const planner = wanted && !wanted.configError ? wanted : literalPlanner;
  const agentConfig = await preferences.agentConfig();
  return {
    header: {
      kind: 'flow',
      goal: flow.name,
      file,
      app: flow.appId,
      ask,
      planner: has(flow, 'goal', 'manual', ...modelCommands) ? planner.info : undefined,
      recording,
      series,
      suite,
      build,
      row,
      condition: condition?.name,
    },
    video: spec.video,
    deviceOptions: {
      isTest: !spec.keepsSettings,
      isIsolated: !spec.continues,
      staysOpen: spec.keepsSettings,
    },
    run: (session) =>
      runFlow(session, flow, {
        agent: openAgent(session, planner, agentConfig),
        allowedHosts: spec.allowedHosts,
        condition,
        installedApp,
        secrets: secretsNamedIn(valuesIn([flow], variables)),
        variables: {
          ...variables,
          MAESTRO_FILENAME: path.parse(file).name,
          MAESTRO_DEVICE_UDID: session.device.id,
        },
        output: path.resolve(spec.output ?? path.dirname(file)),
        suiteFolder: flow.suiteFolder ?? path.dirname(file),
        timeoutMs: spec.timeoutMs ?? MAESTRO_TIMEOUT_MS,
      }),
  };
};
