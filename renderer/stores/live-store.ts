import { create } from 'zustand';
import type { RunCommand } from '#shared/contract';
import type { Ask, RunEvent } from '#shared/runs/events';
import { type Run, type RunFold, startFold, statusOf, type Step, stepsOf } from '#shared/runs/fold';
import type { Check } from '#shared/screen/checks';
import { call } from '../api/client';
import { dismissAlert, report } from '../ui/alert';
import { inputSent } from './manual-input';

export interface LiveRun {
  events: RunEvent[];
  fold: RunFold;
  run: Run;
  /** The end of a model's reply while it streams. */
  thinking: string;
}

export interface Draft {
  goal: string;
  checks: Check[];
  /** Names or packages, separated by commas. */
  apps: string;
  ask: Ask;
}

interface LiveState {
  /** The latest run of this window on each device. */
  runs: Record<string, LiveRun>;
  draft: Draft;
  /** The progress of a run whose log has made room for the checklist. It comes back with its next step. */
  dismissed?: string;
}

/** The id of the goal's text box. */
export const GOAL_BOX = 'goal';

export const EMPTY_DRAFT: Draft = { goal: '', checks: [], apps: '', ask: 'every' };

export const useLive = create<LiveState>(() => ({
  runs: {},
  draft: EMPTY_DRAFT,
}));

/** A key approves only what has been on the screen, with no other key pressed, for this long. */
export const READING_MS = 500;

export const progressOf = ({ start, timeline }: Run): string => `${start.id} ${timeline.length}`;

export const liveRunOf = (state: LiveState, id: string | undefined): LiveRun | undefined =>
  Object.values(state.runs).find(({ run }) => run.start.id === id);

export function waitingStep(run: Run): Step | undefined {
  const last = stepsOf(run).at(-1);
  return last && statusOf(last, run) === 'waiting' ? last : undefined;
}

export const isWaiting = (run: Run): boolean =>
  waitingStep(run) !== undefined ||
  run.manual?.isWaiting === true ||
  (run.hold?.about === 'help' && !run.ending);
/** Whether the planner has the device, so that the person only watches. */
export const isDriving = (run: Run | undefined): boolean =>
  isAutomatedRun(run) && run?.hold?.about !== 'took_over' && !run?.manual?.isWaiting;
export const isAutomatedRun = (run: Run | undefined): boolean =>
  run !== undefined && run.start.kind !== 'manual' && !run.ending;

function keep(live: LiveRun): void {
  const { start } = live.run;
  useLive.setState(({ runs }) => {
    const known = runs[start.device.id];
    const isOlder =
      known &&
      (known.run.start.id === start.id
        ? known.events.length > live.events.length
        : known.run.start.at > start.at);
    return isOlder ? {} : { runs: { ...runs, [start.device.id]: live } };
  });
}

function keepLog(events: RunEvent[]): void {
  const fold = startFold(events[0]);
  events.forEach(fold.add);
  keep({ events, fold, run: fold.snapshot(), thinking: '' });
}

export async function loadLog(run: string): Promise<void> {
  keepLog((await call('runs.read', { run })).events);
}

export function receiveEvent(run: string, position: number, event: RunEvent): void {
  const { events = [], fold } = liveRunOf(useLive.getState(), run) ?? {};
  // The run began before this page did.
  if (position > events.length) loadLog(run).catch(report);
  if (position !== events.length) return;
  if (!fold) return keepLog([event]);
  fold.add(event);
  keep({ events: [...events, event], fold, run: fold.snapshot(), thinking: '' });
}

export function receiveThinking(run: string, thinking: string): void {
  const live = liveRunOf(useLive.getState(), run);
  if (live) keep({ ...live, thinking });
}

export const editDraft = (change: Partial<Draft>): void =>
  useLive.setState(({ draft }) => ({ draft: { ...draft, ...change } }));

export async function startGoal(device: string, draft: Draft, app?: string): Promise<void> {
  const { goal, checks, apps, ask } = draft;
  dismissAlert();
  const allowedApps = apps.split(',').filter((app) => app.trim() !== '');
  await call('runs.start', {
    device,
    goal,
    app,
    ask,
    expect: [],
    checks: checks.filter(({ text }) => text.trim() !== ''),
    allowedApps,
  }).catch(report);
}

export const stopRun = ({ start }: Run): void => void call('runs.stop', { run: start.id }).catch(report);

export function sendCommand({ start }: Run, order: RunCommand): void {
  const send = (): Promise<unknown> => call('runs.control', { run: start.id, order });
  // What the person has typed reaches the device before the agent has it back.
  (order.do === 'resume' || order.do === 'step' ? inputSent(start.device.id).then(send) : send()).catch(
    report,
  );
}
