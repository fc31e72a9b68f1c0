import type { GoalRequest } from '../../shared/contract';
import { TapwardenError } from '../../shared/errors';
import type { Ending } from '../../shared/runs/events';
import { Gate, type Supervision } from '../actions/gate';
import { Link } from '../actions/link';
import { type FrameListener, Observer } from '../actions/observer';
import { pursueGoal } from '../agent/loop';
import type { EventListener } from '../runs/run-writer';
import type { Core } from './core';

export interface GoalHooks {
  /** Aborting it stops the run; its reason becomes the run's. */
  signal: AbortSignal;
  decide: Supervision['decide'];
  onEvent: EventListener;
  onFrame?: FrameListener;
  onThinking?: (run: string, text: string) => void;
}

export interface GoalRun {
  id: string;
  folder: string;
  link: Link;
  /** Never rejects. */
  ended: Promise<Ending & { steps: number }>;
}

/** Starts a goal on a device. Throws only if no run could begin. */
export async function startGoal(core: Core, request: GoalRequest, hooks: GoalHooks): Promise<GoalRun> {
  const { ask, app } = request;
  const { signal, decide } = hooks;
  const settings = await core.preferences.settings();
  const maxSteps = request.maxSteps ?? settings.maxSteps;
  const choice = await core.preferences.planner(request.model);
  // Loads the secrets that the goal names, so that a missing one is found before anything runs.
  await core.secrets.reveal(request.goal).catch((error: unknown) => {
    const { message, next } = TapwardenError.from(error);
    throw new TapwardenError('USAGE', message, next);
  });
  const conceal = core.secrets.concealer();
  const goal = conceal(request.goal);
  const device = await core.devices.open(request.device, signal);
  const release = await core.devices.claim(device.id);

  const { id, name, simulated } = device;
  const header = { goal, device: { id, name, simulated }, planner: choice.info, ask, maxSteps, app };
  const journal = await core.runs
    .create({ kind: 'goal', ...header }, hooks.onEvent)
    .catch(async (error: unknown) => {
      await release();
      throw error;
    });

  const link = new Link({
    reopen: (inner) => core.devices.reopen(device, inner),
    patienceMs: settings.reconnectSeconds * 1000,
    journal,
    signal,
  });

  const pursue = async (): Promise<Ending & { steps: number }> => {
    const planner = choice.create(goal, {
      journal,
      findApps: (appName) => link.reading(() => device.apps.find(appName, signal)),
      onThinking: (text) => hooks.onThinking?.(journal.id, text),
    });
    const gate = new Gate(new Observer(device, core.secrets, { onFrame: hooks.onFrame }), journal, signal, {
      ask,
      decide,
      link,
    });
    const checks = request.expect.map((text) => ({ text: conceal(text), is: 'visible' as const }));
    const ending = await pursueGoal({
      planner,
      gate,
      journal,
      signal,
      maxSteps,
      checks,
      app,
      folder: core.files,
    });
    // The device is free by the time anybody hears that the run has ended.
    await release();
    await journal.end(ending);
    return { ...ending, steps: journal.steps };
  };
  return { id: journal.id, folder: journal.folder, link, ended: pursue() };
}
