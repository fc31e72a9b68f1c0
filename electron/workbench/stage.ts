import { abortable } from '../../shared/abort';
import { actionNames, definitionOf } from '../../shared/actions/catalogue';
import { supports } from '../../shared/actions/support';
import { explain, stopped, TapwardenError } from '../../shared/errors';
import type { Ask, Ending } from '../../shared/runs/events';
import { type Crash, crashInWords } from '../../shared/runs/evidence';
import { deviceLocked } from '../../shared/screen/model';
import { oneLine, shorten } from '../../shared/words';
import { secretsNamedIn } from '../../shared/secret-references';
import { Alarm } from '../actions/alarm';
import { Gate, type StepResult } from '../actions/gate';
import { Link } from '../actions/link';
import { type FrameListener, Observer } from '../actions/observer';
import { Policy } from '../actions/policy';
import type { Assistant } from '../actions/prepare';
import { Witness } from '../actions/witness';
import { type Pursuit, pursueGoal } from '../agent/loop';
import type { Briefing, PlannerChoice } from '../agent/planner';
import { type Person, Steering } from '../agent/steering';
import { endingAfter } from '../agent/verdict';
import type { Device, RunOptions } from '../devices/device';
import type { Journal } from '../runs/journal';
import type { RunHeader } from '../runs/run-store';
import type { EventListener } from '../runs/run-writer';
import type { Core } from './core';
import type { HandAction } from './manual-runs';

export interface RunHooks extends Person {
  /** Aborting it stops the run; its reason becomes the run's. */
  signal: AbortSignal;
  onEvent: EventListener;
  onFrame?: FrameListener;
  onThinking?: (run: string, text: string) => void;
}

export type RunResult = Ending & { steps: number; crash?: Crash };

export interface LiveRun {
  id: string;
  folder: string;
  link: Link;
  steering: Steering;
  /** Acts for the person while they have taken over, and tells the planner. */
  actByHand: (hand: HandAction) => Promise<StepResult>;
  /** Never rejects. */
  ended: Promise<RunResult>;
}

/** What a goal and a flow both run on. */
export interface Stage {
  gate: Gate;
  journal: Journal;
  witness: Witness;
  alarm: Alarm;
  steering: Steering;
  policy: Policy;
  assistant?: Assistant;
  conceal: (text: string) => string;
  pursue: (goal: Pick<Pursuit, 'checks' | 'app'> & { goal: string; maxSteps?: number }) => Promise<Ending>;
}

/** A secret that is missing is found before anything runs. */
export async function requireSecrets({ secrets }: Core, text: string, signal: AbortSignal): Promise<void> {
  await abortable(secrets.reveal(text), signal).catch((error: unknown) => {
    signal.throwIfAborted();
    const { message, next } = TapwardenError.from(error);
    throw new TapwardenError('USAGE', message, next);
  });
}

interface Booking {
  device: Device;
  header: Omit<RunHeader, 'device'> & { ask: Ask };
  /** The packages under test, as far as they are known. */
  apps?: string[];
  /** From the settings unless given, as is the header's `recording`. */
  video?: boolean;
  options?: RunOptions;
  choice: PlannerChoice;
  hooks: RunHooks;
}

/** Takes the device, opens a log, and lets `work` run. Throws only if no run could begin. */
export async function startRun(
  core: Core,
  { device, header, apps, video, options, choice, hooks }: Booking,
  work: (stage: Stage) => Promise<Ending>,
): Promise<LiveRun> {
  const { preferences, secrets, devices } = core;
  const { signal } = hooks;
  const { allowedApps = [] } = header;
  const [settings, tuning] = await Promise.all([preferences.settings(), preferences.tuning()]);
  const conceal = (text: string): string => secrets.concealer()(text);
  const scope = { apps: new Set(allowedApps), secrets: new Set<string>() };
  const entrust = (text: string): void => secretsNamedIn(text).forEach((secret) => scope.secrets.add(secret));
  const onEvent: EventListener = (run, position, event) => {
    if (event.type === 'noted' && event.about === 'hint') entrust(event.text);
    hooks.onEvent(run, position, event);
  };
  const { id, name, simulated } = device;
  const { recording = settings.recording } = header;
  const release = await devices.lock(id);
  const journal = await core.runs
    .create({ ...header, recording, device: { id, name, simulated } }, onEvent)
    .catch(async (error: unknown) => {
      await release();
      throw error;
    });

  const link = new Link({
    reopen: (inner) => devices.reconnect(device, inner),
    patienceMs: settings.reconnectSeconds * 1000,
    journal,
    signal,
  });
  const alarm = new Alarm(signal);
  const steering = new Steering(header.ask, hooks, { journal, alarm, conceal });
  const policy = new Policy(settings, scope, () => preferences.settings());
  const witness = new Witness({
    device,
    journal,
    secrets,
    signal,
    apps,
    // Nothing gets past a stop: no `optional`, no `retry`, no planner. The witness makes a failure of it.
    onCrash: (crash) => alarm.raise(stopped(crashInWords(crash))),
  });
  if (video ?? settings.video) witness.film(policy);
  const mind = choice.open(journal, (text) => hooks.onThinking?.(journal.id, text));
  const { assistant } = mind;
  let isLocked = false;
  const observer = new Observer(device, secrets, {
    hurries: () => steering.ask !== 'every',
    onFrame: hooks.onFrame,
    onScreen: (screen) => {
      isLocked = screen.locked === true;
      witness.saw(screen);
    },
  });
  const gate = new Gate({
    observer,
    journal,
    signal,
    policy,
    tunnels: devices.tunnels,
    link,
    assistant,
    witness,
    alarm,
    supervision: steering,
  });

  const pursue: Stage['pursue'] = ({ goal: given, checks, app, maxSteps = tuning.maxSteps }) => {
    const goal = conceal(given);
    entrust(goal);
    const planner = mind.plan({
      goal,
      checks,
      allowedApps,
      findApps: (appName) => link.reading(async () => (await device.apps?.find(appName, signal)) ?? []),
      survey: () => link.reading(() => survey(device, policy, steering.isAttended, signal)),
    });
    const limits = { maxSteps, stuckThreshold: tuning.stuckThreshold };
    return pursueGoal({
      planner,
      gate,
      steering,
      journal,
      signal: alarm.signal,
      conceal,
      checks,
      app,
      folder: core.files,
      ...limits,
    });
  };
  const finish = async (claimed: Ending): Promise<RunResult> => {
    const { problem } = deviceLocked();
    // What fails behind the lock screen says nothing about the app.
    const isBlocked = claimed.outcome === 'failed' && isLocked;
    const reason = `${explain(problem)} ${claimed.reason}`;
    const ending = await steering.inTurn(() =>
      witness.close(isBlocked ? { outcome: 'error', reason, problem } : claimed),
    );
    alarm.close();
    await device.endRun?.();
    // The device is free by the time anybody hears that the run has ended.
    await steering.inTurn(release);
    await journal.end(ending);
    return { ...ending, steps: journal.steps, crash: witness.crash };
  };
  const actByHand = ({ action, seen, host }: HandAction): Promise<StepResult> =>
    steering.inTurn(async () => {
      signal.throwIfAborted();
      await journal.recordFrame(seen);
      const result = await gate.submit({ action, by: 'person', seen: seen.screen, host });
      steering.tell({ kind: 'by_hand', words: result.words, message: result.message });
      return result;
    });
  const stage = { gate, journal, witness, alarm, steering, policy, assistant, conceal, pursue };
  const ended = link
    .reading(async () => device.beginRun?.(signal, options))
    .then(() => work(stage))
    .catch((thrown: unknown) => endingAfter(signal.aborted ? signal.reason : thrown, conceal))
    .then(finish);
  return { id: journal.id, folder: journal.folder, link, steering, actByHand, ended };
}

/** The device's date, and the actions that it and the policy allow. */
async function survey(
  device: Device,
  policy: Policy,
  isAttended: boolean,
  signal: AbortSignal,
): ReturnType<Briefing['survey']> {
  const { description, capabilities } = device;
  const [date, hasClipboard] = await Promise.all([
    device.commands?.run('date', { signal, rootMode: 'never' }),
    device.clipboard?.isAvailable(signal),
  ]);
  const has = { clipboard: hasClipboard, person: isAttended, model: true };
  const actions = actionNames.filter(
    (name) =>
      definitionOf(name).notOffered !== true &&
      supports(name, capabilities) &&
      has[definitionOf(name).needs ?? 'model'] &&
      (name === 'done' || !policy.forbids(name)),
  );
  return { device: description, capabilities, date: shorten(oneLine(date?.stdout ?? ''), 60), actions };
}
