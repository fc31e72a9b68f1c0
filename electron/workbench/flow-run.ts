import path from 'node:path';
import { abortable } from '../../shared/abort';
import { TapwardenError } from '../../shared/errors';
import type { Ask } from '../../shared/runs/events';
import type { RecordingLevel } from '../../shared/runs/evidence';
import { secretsNamedIn } from '../../shared/secret-references';
import { literalPlanner } from '../agent/literal/literal-planner';
import { type Flow, isStepOf, stepsIn } from '../flows/flow';
import { playFlow } from '../flows/player';
import type { Core } from './core';
import { type LiveRun, requireSecrets, type RunHooks, startRun } from './stage';

const MAESTRO_TIMEOUT_MS = 17_000;
const WORKFLOW_STEPS = 15;

export interface FlowSettings {
  /** For what a planner proposes. A flow's own steps are never asked about. */
  ask: Ask;
  variables: Record<string, string>;
  allowedHosts: string[];
  /** The flow's own folder unless given. */
  output?: string;
  timeoutMs?: number;
  /** These two come from the settings unless given. */
  recording?: RecordingLevel;
  video?: boolean;
  /** The first run of those that this one repeats. */
  series?: string;
  /** Set if it goes on from where an earlier flow or the person has left the device. */
  continues?: boolean;
  /** Set for one step that is run by itself, whose effect the person wants to see. */
  keepsSettings?: boolean;
}

const hasGoals = (flow: Flow): boolean => stepsIn(flow).some((step) => isStepOf(step, 'goal'));

const valuesIn = (flows: Flow[], variables: FlowSettings['variables']): string =>
  JSON.stringify([
    variables,
    flows.map((flow) => [flow.env, stepsIn(flow).map(({ args, subflow }) => [args, subflow?.env])]),
  ]);

/** What keeps each flow from running on any device. Throws it if that leaves no flow to run. */
export async function blockedFlows(
  core: Core,
  flows: Flow[],
  { variables }: FlowSettings,
  signal: AbortSignal,
): Promise<Map<Flow, TapwardenError>> {
  const blocked = new Map<Flow, TapwardenError>();
  await abortable(core.secrets.load({ again: true }), signal);
  for (const flow of flows) {
    try {
      await requireSecrets(core, valuesIn([flow], variables), signal);
      const obstacle = hasGoals(flow) && (await core.preferences.planner()).obstacle;
      if (obstacle) throw obstacle;
    } catch (error) {
      signal.throwIfAborted();
      blocked.set(flow, TapwardenError.from(error));
    }
  }
  const [first] = blocked.values();
  if (first && blocked.size === flows.length) throw first;
  return blocked;
}

/** Starts a flow on a device. Throws only if no run could begin. */
export async function startFlow(
  core: Core,
  flow: Flow,
  deviceId: string,
  settings: FlowSettings,
  hooks: RunHooks,
): Promise<LiveRun> {
  const { signal } = hooks;
  const { file } = flow.source;
  // Without goals a model is only asked for repairs, so one that is set up wrongly stops nothing.
  const wanted = await core.preferences.planner().catch(() => undefined);
  const choice = wanted && !wanted.obstacle ? wanted : literalPlanner;
  const device = await core.devices.open(deviceId, signal);
  const header = {
    kind: 'flow',
    goal: core.secrets.concealer()(flow.name),
    file,
    app: flow.appId,
    ask: settings.ask,
    planner: hasGoals(flow) ? choice.info : undefined,
    recording: settings.recording,
    series: settings.series,
  } as const;
  const options = { isTest: !settings.keepsSettings, isIsolated: !settings.continues };
  return startRun(core, { device, header, video: settings.video, options, choice, hooks }, (stage) =>
    playFlow(flow, {
      ...stage,
      device,
      signal,
      allowedHosts: settings.allowedHosts,
      secrets: secretsNamedIn(valuesIn([flow], settings.variables)),
      variables: {
        ...settings.variables,
        MAESTRO_FILENAME: path.parse(file).name,
        MAESTRO_DEVICE_UDID: device.id,
      },
      output: path.resolve(settings.output ?? path.dirname(file)),
      suiteFolder: flow.suiteFolder ?? path.dirname(file),
      timeoutMs: settings.timeoutMs ?? MAESTRO_TIMEOUT_MS,
      forbids: (action) => stage.policy.forbids(action),
      // An action that the person has begun by hand is finished first.
      checkpoint: () =>
        stage.steering.checkpoint().then((wasHeld) => stage.steering.inTurn(() => Promise.resolve(wasHeld))),
      pursue: ({ maxSteps = flow.goesOn ? WORKFLOW_STEPS : undefined, ...goal }) =>
        stage.pursue({ ...goal, maxSteps, checks: [] }),
    }),
  );
}
