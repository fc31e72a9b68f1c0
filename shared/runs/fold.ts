import type { Repair } from '../flows/reports';
import { formatCheck } from '../screen/checks';
import type { Ask, EventOf, FrameFiles, RunEvent, RunResult } from './events';
import type { AppVersion, Crash, System } from './evidence';
import { addTime, noTime, type Times } from './times';
import { addUsage, type TotalUsage } from './usage';

export interface Step {
  kind: 'step';
  number: number;
  before?: FrameFiles;
  proposal: EventOf<'proposed'>;
  decision?: EventOf<'decided'>;
  startedAt?: string;
  result?: EventOf<'action_finished'>;
  after?: FrameFiles;
  /** The time and tokens that the model used for it. */
  spend?: TotalUsage;
  /** What the model was asked and answered for it, unusable answers included. */
  replies: EventOf<'model_replied'>[];
  /** Screens from the middle of its action, at the recording level `action`. */
  during: FrameFiles[];
  /** The device's log from its action until the next one. The first step also has what came before. */
  logs: EventOf<'logged'>[];
  crash?: Crash;
  /** From the end of the step before it until its own screen had settled. */
  times: Times;
}

interface CheckEntry {
  kind: 'check';
  /** Counts the run's checks and commands together. */
  ordinal: number;
  before?: FrameFiles;
  result: EventOf<'checked'>;
}

export interface NoteEntry {
  kind: 'note';
  before?: FrameFiles;
  note: EventOf<'noted'>;
}

/** A flow's command, where no step of its own shows what came of it. */
export interface CommandEntry {
  kind: 'command';
  ordinal: number;
  before?: FrameFiles;
  start: EventOf<'command_started'>;
  result: EventOf<'command_ended'>;
}

export type Entry = Step | CheckEntry | NoteEntry | CommandEntry;

export interface Run {
  start: EventOf<'run_started'>;
  timeline: Entry[];
  lastFrame?: FrameFiles;
  lastAt: string;
  /** Whether it is waiting for its device to come back. */
  unplugged?: boolean;
  /** The note since which the planner has been paused, while it is. */
  hold?: EventOf<'noted'>;
  /** The manual step that has no verdict yet. Its work began at the screen `before`, and at entry `from` of the timeline. */
  manual?: EventOf<'tester_asked'> & { isWaiting: boolean; before?: FrameFiles; from: number };
  ask?: Ask;
  spend?: TotalUsage;
  repair?: Repair;
  system?: System;
  apps: AppVersion[];
  /** The first crash of the app under test. */
  crashed?: EventOf<'crashed'>;
  /** The device's log while no step is open. */
  logs: EventOf<'logged'>[];
  videos: EventOf<'filmed'>[];
  /** Answers of the model that have led to no step yet. */
  replies: EventOf<'model_replied'>[];
  /** The time since the last step ended. */
  timesAfter: Times;
  ending?: RunResult;
}

/** A run's events as the store returns them. `abandoned` is set when its writer ended before the run did. */
export interface LoggedEvents {
  events: RunEvent[];
  abandoned: boolean;
}

const CUT_OFF: RunResult = {
  outcome: 'stopped',
  reason: 'Tapwarden quit before the run ended. Every step until then is saved.',
};

/** The one reading of a log, shared by the live window, saved runs and the command line. */
export function foldRun({ events, abandoned }: LoggedEvents): Run {
  const fold = startFold(events[0]);
  for (const event of events) fold.add(event);
  const run = fold.snapshot();
  return abandoned ? { ...run, ending: run.ending ?? CUT_OFF } : run;
}

export interface RunFold {
  add: (event: RunEvent) => void;
  /** The run so far. Later events do not change it, and a step that they do not touch stays the same object. */
  snapshot: () => Run;
}

/** For a log that is still growing. Every event is to be added, also the first. */
export function startFold(start: RunEvent | undefined): RunFold {
  if (start?.type !== 'run_started') throw new Error('A run begins with run_started.');
  const run: Run = {
    start,
    timeline: [],
    lastAt: start.at,
    ask: start.ask,
    apps: [],
    logs: [],
    videos: [],
    replies: [],
    timesAfter: noTime(),
  };
  let step: Step | undefined;
  let ordinal = 0;
  let acted: Step | undefined;
  const commands: { start: EventOf<'command_started'>; entries: number }[] = [];
  const changed = new Set<Step | undefined>();
  const copies = new Map<Entry, Step>();

  function snapshot(): Run {
    for (const each of changed) {
      if (each)
        copies.set(each, {
          ...each,
          replies: [...each.replies],
          during: [...each.during],
          logs: [...each.logs],
          times: { ...each.times },
        });
    }
    changed.clear();
    const { timeline, apps, logs, videos, replies, timesAfter } = run;
    const lists = { apps: [...apps], logs: [...logs], videos: [...videos], replies: [...replies] };
    return {
      ...run,
      ...lists,
      timesAfter: { ...timesAfter },
      timeline: timeline.map((entry) => copies.get(entry) ?? entry),
    };
  }

  function add(event: RunEvent): void {
    const open = step && isUnderWay(step) ? step : undefined;
    const isPersons = open
      ? open.proposal.needsDecision && !open.decision
      : run.hold || run.manual?.isWaiting || run.start.kind === 'manual';
    // A clock that is set back takes no time away.
    const elapsed = Math.max(0, Date.parse(event.at) - Date.parse(run.lastAt)) || 0;
    // We cannot see what an external agent does between its calls.
    const isAgents = run.start.kind === 'agent' && event.type === 'proposed';
    addTime(
      open?.times ?? run.timesAfter,
      event,
      elapsed,
      isPersons ? 'person' : isAgents ? 'model' : 'device',
    );
    run.lastAt = event.at;
    changed.add(step).add(acted);
    switch (event.type) {
      case 'observed':
        run.lastFrame = event.frame;
        // The same screen again, straight after its step, brings a better screenshot of it.
        if (step?.after && step.after.tree === event.frame.tree && step === run.timeline.at(-1))
          step.after = event.frame;
        else if (step?.result) step.after ??= event.frame;
        else if (step?.startedAt) step.during.push(event.frame);
        break;
      case 'proposed':
        step = {
          kind: 'step',
          number: event.step,
          before: run.lastFrame,
          proposal: event,
          replies: run.replies.splice(0),
          times: run.timesAfter,
          during: [],
          logs: [],
        };
        step.spend = step.replies.reduce<TotalUsage | undefined>(addUsage, undefined);
        run.timesAfter = noTime();
        run.timeline.push(step);
        break;
      case 'decided':
        if (step?.number === event.step) step.decision = event;
        break;
      case 'action_started':
        if (step?.number !== event.step) break;
        step.startedAt = event.at;
        step.logs = run.logs.splice(0);
        acted = step;
        break;
      case 'action_finished':
        if (step?.number === event.step) step.result = event;
        break;
      case 'checked':
        run.timeline.push({ kind: 'check', ordinal: ++ordinal, before: run.lastFrame, result: event });
        break;
      case 'command_started':
        commands.push({ start: event, entries: run.timeline.length });
        break;
      case 'command_ended': {
        const command = commands.pop();
        ordinal++;
        if (command && !isShown(event, run.timeline.slice(command.entries)))
          run.timeline.push({
            kind: 'command',
            ordinal,
            before: run.lastFrame,
            start: command.start,
            result: event,
          });
        break;
      }
      case 'tester_asked': {
        const earlier = run.manual?.automation === event.automation ? run.manual : undefined;
        const { before = run.lastFrame, from = run.timeline.length } = earlier ?? {};
        run.manual = { ...event, isWaiting: true, before, from };
        break;
      }
      case 'tester_answered':
        run.manual =
          run.manual && ['agent', 'automation'].includes(event.answer)
            ? { ...run.manual, isWaiting: false }
            : undefined;
        break;
      case 'repair_proposed':
        run.repair = event.repair;
        break;
      case 'noted':
        run.timeline.push({ kind: 'note', before: run.lastFrame, note: event });
        run.ask = event.ask ?? run.ask;
        if (event.about.startsWith('link_')) run.unplugged = event.about === 'link_lost';
        if (event.about === 'paused' || event.about === 'took_over' || event.about === 'help')
          run.hold = event;
        if (event.about === 'resumed' || event.about === 'handed_back') run.hold = undefined;
        break;
      case 'run_ended':
        run.manual = undefined;
        run.ending = { outcome: event.outcome, reason: event.reason, problem: event.problem };
        break;
      case 'model_replied':
        // A skill asks the model in the middle of its action.
        if (step?.startedAt && !step.result) {
          step.replies.push(event);
          step.spend = addUsage(step.spend, event);
        } else run.replies.push(event);
        run.spend = addUsage(run.spend, event);
        break;
      case 'system_described':
        run.system = event.system;
        break;
      case 'app_described':
        run.apps.push(event.app);
        break;
      case 'logged':
        (acted ?? run).logs.push(event);
        break;
      case 'crashed': {
        run.crashed ??= event;
        const pinned = stepsOf(run).findLast(({ number }) => number === event.step);
        if (pinned) pinned.crash ??= event.crash;
        changed.add(pinned);
        break;
      }
      case 'filmed':
        run.videos.push(event);
        break;
      case 'run_started':
        break;
    }
    changed.add(step);
  }
  return { add, snapshot };
}

const isUnderWay = ({ decision, result }: Step): boolean => !result && decision?.approved !== false;

function isShown({ status, message, check }: EventOf<'command_ended'>, during: Entry[]): boolean {
  const last = during.at(-1);
  if (!last || check) return false;
  if (status !== 'failed') return status === 'passed';
  return (last.kind === 'step' || last.kind === 'command') && last.result?.message === message;
}

/** Where in the timeline a run went wrong, if it did. */
export function failingPosition({ timeline, ending }: Run): number | undefined {
  const crashedAt = timeline.findIndex((entry) => entry.kind === 'step' && entry.crash);
  if (crashedAt >= 0) return crashedAt;
  if (ending?.outcome !== 'failed' && ending?.outcome !== 'error') return undefined;
  const position = timeline.findLastIndex((entry) =>
    entry.kind === 'command'
      ? entry.result.status === 'failed'
      : entry.kind === 'check'
        ? !entry.result.held
        : entry.kind === 'step' && entry.result?.ok === false,
  );
  return position < 0 ? undefined : position;
}

/** The key of an entry's note in the run's annotations. An event of the run itself takes none. */
export const noteKeyOf = (entry: Entry): string | undefined =>
  entry.kind === 'step' ? String(entry.number) : entry.kind === 'note' ? undefined : `check-${entry.ordinal}`;

export const wordsOf = (entry: Entry): string =>
  entry.kind === 'step'
    ? takenOf(entry).words
    : entry.kind === 'check'
      ? formatCheck(entry.result.check)
      : entry.kind === 'command'
        ? entry.start.words
        : entry.note.text;

export const stepsOf = ({ timeline }: Pick<Run, 'timeline'>): Step[] =>
  timeline.filter((entry) => entry.kind === 'step');

export type StepStatus =
  'waiting' | 'running' | 'ok' | 'failed' | 'rejected' | 'denied' | 'void' | 'not run' | 'interrupted';

export function statusOf({ proposal, decision, startedAt, result }: Step, { ending }: Run): StepStatus {
  if (result?.code === 'DENIED') return 'denied';
  if (result?.code === 'TARGET_STALE' && proposal.needsDecision) return 'void';
  if (decision?.withdrawn) return 'not run';
  if (result) return result.ok ? 'ok' : 'failed';
  if (decision?.approved === false) return 'rejected';
  if (ending) return startedAt ? 'interrupted' : 'not run';
  return proposal.needsDecision && !decision ? 'waiting' : 'running';
}

/** The action as it was decided on, which is the person's if they changed it. */
export const takenOf = ({
  proposal,
  decision,
}: Step): Pick<EventOf<'proposed'>, 'action' | 'words' | 'target'> => decision?.edit ?? proposal;

/** What came of a step, as a sentence; empty while there is nothing to say. */
export function formatResult(step: Step, run: Run): string {
  switch (statusOf(step, run)) {
    case 'rejected':
      return step.decision?.reason ? `Rejected: ${step.decision.reason}` : 'Rejected.';
    case 'void':
      return `The screen changed after you approved, so the action was not run. ${step.result?.message ?? ''}`;
    case 'not run':
      return 'Not sent to the device.';
    case 'interrupted':
      return 'The run ended during this action. It may have reached the device.';
    default:
      return step.result?.message ?? '';
  }
}
