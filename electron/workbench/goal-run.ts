import { abortable } from '../../shared/abort';
import { actionNames, definitionOf } from '../../shared/actions/catalogue';
import type { GoalRequest } from '../../shared/contract';
import { TapwardenError } from '../../shared/errors';
import type { Ending } from '../../shared/runs/events';
import type { Check } from '../../shared/screen/checks';
import { oneLine, quoted, shorten } from '../../shared/words';
import { Gate, type StepResult } from '../actions/gate';
import { Link } from '../actions/link';
import { type FrameListener, Observer } from '../actions/observer';
import { Policy } from '../actions/policy';
import { pursueGoal } from '../agent/loop';
import type { Briefing } from '../agent/planner';
import { type Person, Steering } from '../agent/steering';
import type { Device } from '../devices/device';
import { secretsNamedIn } from '../home/secrets';
import type { EventListener } from '../runs/run-writer';
import type { Core } from './core';
import type { HandAction } from './manual-runs';

export interface GoalHooks extends Person {
  /** Aborting it stops the run; its reason becomes the run's. */
  signal: AbortSignal;
  onEvent: EventListener;
  onFrame?: FrameListener;
  onThinking?: (run: string, text: string) => void;
}

export interface GoalRun {
  id: string;
  folder: string;
  link: Link;
  steering: Steering;
  /** Acts for the person while they have taken over, and tells the planner. */
  actByHand: (hand: HandAction) => Promise<StepResult>;
  /** Never rejects. */
  ended: Promise<Ending & { steps: number }>;
}

/** An everyday name is turned into its package. The app under test is reported missing by the run itself. */
async function allowedPackages(
  { app, allowedApps = [] }: GoalRequest,
  device: Device,
  signal: AbortSignal,
): Promise<string[]> {
  const packages = new Set<string>();
  for (const name of [...(app === undefined ? [] : app.split('/', 1)), ...allowedApps]) {
    const found = name.includes('*') ? [name] : await device.apps.find(name, signal);
    if (found.length === 0 && allowedApps.includes(name)) {
      throw new TapwardenError(
        'USAGE',
        `No installed package matches the allowed app ${quoted(name)}.`,
        'Give its package name.',
      );
    }
    for (const each of found) packages.add(each);
  }
  return [...packages];
}

/** Starts a goal on a device. Throws only if no run could begin. */
export async function startGoal(core: Core, request: GoalRequest, hooks: GoalHooks): Promise<GoalRun> {
  const { preferences, secrets, devices } = core;
  const { ask, app } = request;
  const { signal } = hooks;
  const [settings, tuning, choice] = await Promise.all([
    preferences.settings(),
    preferences.tuning(),
    preferences.planner(request),
  ]);
  if (choice.obstacle) throw choice.obstacle;
  await abortable(secrets.load({ again: true }), signal);
  // A secret that is missing is found before anything runs.
  await secrets.reveal(request.goal).catch((error: unknown) => {
    const { message, next } = TapwardenError.from(error);
    throw new TapwardenError('USAGE', message, next);
  });
  const conceal = (text: string): string => secrets.concealer()(text);
  const goal = conceal(request.goal);
  const expected = request.expect.map((text): Check => ({ text, is: 'visible' }));
  const checks = [...expected, ...(request.checks ?? [])].map((check) => ({
    ...check,
    text: conceal(check.text),
  }));
  const maxSteps = request.maxSteps ?? tuning.maxSteps;
  const device = await devices.open(request.device, signal);
  const allowedApps = await allowedPackages(request, device, signal);
  const release = await devices.claim(device.id);

  const { id, name, simulated } = device;
  const header = {
    goal,
    device: { id, name, simulated },
    planner: choice.info,
    ask,
    maxSteps,
    app,
    allowedApps,
    checks,
  };
  const scope = { apps: new Set(allowedApps), secrets: new Set(secretsNamedIn(goal)) };
  const onEvent: EventListener = (run, position, event) => {
    if (event.type === 'noted' && event.about === 'hint')
      for (const secret of secretsNamedIn(event.text)) scope.secrets.add(secret);
    hooks.onEvent(run, position, event);
  };
  const journal = await core.runs
    .create({ kind: 'goal', ...header }, onEvent)
    .catch(async (error: unknown) => {
      await release();
      throw error;
    });

  const link = new Link({
    reopen: (inner) => devices.reopen(device, inner),
    patienceMs: settings.reconnectSeconds * 1000,
    journal,
    signal,
  });
  const steering = new Steering(ask, hooks, { journal, signal, conceal });
  const policy = new Policy(settings, scope);
  const mind = choice.open(journal, (text) => hooks.onThinking?.(journal.id, text));
  const observer = new Observer(device, secrets, { onFrame: hooks.onFrame });
  const gate = new Gate({
    observer,
    journal,
    signal,
    policy,
    link,
    assistant: mind.assistant,
    supervision: steering,
  });

  const planner = mind.plan({
    goal,
    checks,
    allowedApps,
    findApps: (appName) => link.reading(() => device.apps.find(appName, signal)),
    survey: () => link.reading(() => survey(device, policy, steering.isAttended, signal)),
  });
  const pursue = async (): Promise<Ending & { steps: number }> => {
    const limits = { maxSteps, stuckThreshold: tuning.stuckThreshold };
    const ending = await pursueGoal({
      planner,
      gate,
      steering,
      journal,
      signal,
      conceal,
      checks,
      app,
      folder: core.files,
      ...limits,
    });
    // The device is free by the time anybody hears that the run has ended.
    await steering.inTurn(release);
    await journal.end(ending);
    return { ...ending, steps: journal.steps };
  };
  const actByHand = ({ action, seen, host }: HandAction): Promise<StepResult> =>
    steering.inTurn(async () => {
      signal.throwIfAborted();
      await journal.recordFrame(seen);
      const result = await gate.submit({ action, by: 'person', seen: seen.screen, host });
      steering.tell({ kind: 'by_hand', words: result.words, message: result.message });
      return result;
    });
  return { id: journal.id, folder: journal.folder, link, steering, actByHand, ended: pursue() };
}

/** The device's date, and the actions that it and the policy allow. */
async function survey(
  device: Device,
  policy: Policy,
  isAttended: boolean,
  signal: AbortSignal,
): ReturnType<Briefing['survey']> {
  const [{ stdout }, hasClipboard] = await Promise.all([
    device.runCommand('date', { signal, rootMode: 'never' }),
    device.clipboard.isAvailable(signal),
  ]);
  const has = { clipboard: hasClipboard, person: isAttended, model: true };
  const actions = actionNames.filter(
    (name) => has[definitionOf(name).needs ?? 'model'] && (name === 'done' || !policy.forbids(name)),
  );
  return { date: shorten(oneLine(stdout), 60), actions };
}
