import type { Bounds, Point } from '../geometry';
import type { FrameFiles } from '../runs/events';
import type { Crash } from '../runs/evidence';
import { type Entry, formatResult, type Run, statusOf, type Step, stepsOf, takenOf } from '../runs/fold';
import { formatCheck } from '../screen/checks';

/** One run's part of a row in a comparison. */
export interface ComparedStep {
  /** `unsent` is a proposal that was never sent to the device, such as a rejected one. */
  kind: 'step' | 'unsent' | 'check' | 'end';
  /** Its number, or for what is not a step, that of the step before it. */
  step: number;
  words: string;
  status: string;
  message: string;
  crash?: Crash;
  before?: FrameFiles;
  after?: FrameFiles;
  target?: Bounds;
  path?: Point[];
  /** What was done to what, however the target was named. */
  deed: string;
  verb: string;
  /** What came of it, without what differs from one time to the next. Missing until that is known. */
  effect?: string;
}

const UNSENT = ['rejected', 'denied', 'void', 'not run', 'waiting'];
/** The actions whose output is their whole result. */
const READERS = ['shell', 'clipboard_get', 'copy_visible_text', 'list_apps'];

/** A run's steps and checks, in order. */
export function movesOf(run: Run): ComparedStep[] {
  let step = 0;
  return run.timeline.flatMap((entry) => {
    if (entry.kind !== 'step') return checkMove(entry, step) ?? [];
    step = entry.number;
    return stepMove(entry, run);
  });
}

export function endOf(run: Run): ComparedStep {
  const { ending, crashed, lastFrame } = run;
  return {
    kind: 'end',
    step: stepsOf(run).at(-1)?.number ?? 0,
    words: 'Outcome',
    status: ending?.outcome ?? 'running',
    message: ending?.reason ?? '',
    crash: crashed?.step === undefined ? crashed?.crash : undefined,
    after: lastFrame,
    deed: 'end',
    verb: 'end',
    effect: ending && `${ending.outcome} ${ending.problem?.code}`,
  };
}

function stepMove(step: Step, run: Run): ComparedStep {
  const { action, words, target } = takenOf(step);
  const status = statusOf(step, run);
  const output = READERS.includes(action.action) ? step.result?.message : '';
  return {
    kind: UNSENT.includes(status) ? 'unsent' : 'step',
    step: step.number,
    words,
    status,
    message: formatResult(step, run),
    crash: step.crash,
    before: step.before,
    after: step.after,
    target: target?.bounds,
    path: step.result?.path,
    deed: deedOf(step),
    verb: action.action,
    effect: status === 'running' ? undefined : `${status} ${step.result?.code} ${output}`,
  };
}

/** A step's description names its target as it was found, so it works even when no screen was stored. */
function deedOf(step: Step): string {
  const { action, words, target } = takenOf(step);
  const { x1, y1, x2, y2, text, command } = action;
  if (x1 !== undefined) {
    const [across, down] = [Number(x2) - Number(x1), Number(y2) - Number(y1)];
    const sideways = across > 0 ? 'right' : 'left';
    const direction = Math.abs(across) > Math.abs(down) ? sideways : down > 0 ? 'down' : 'up';
    return `${words.split(' ')[0]} ${direction}`;
  }
  if (action.action === 'shell') return `shell ${String(command)}`;
  // Outside quotes, a point or an index says only where the target happened to be.
  const named = words.replace(
    /("[^"]*")|(?<= )\d+,\d+( on )?|(?<= [a-z]+) \d+$/g,
    (found, quote?: string) => quote ?? (target ? '' : found),
  );
  // The description truncates a long text.
  return action.action === 'type' || action.action === 'clipboard_set' ? `${named} ${String(text)}` : named;
}

function checkMove(entry: Exclude<Entry, Step>, step: number): ComparedStep | undefined {
  const move = (words: string, status: string, message: string): ComparedStep => ({
    kind: 'check',
    step,
    words,
    status,
    message,
    after: entry.before,
    deed: words,
    verb: words,
    effect: status,
  });
  if (entry.kind === 'note') return undefined;
  if (entry.kind === 'check') {
    const { check, held, found } = entry.result;
    return move(formatCheck(check), held ? 'passed' : 'failed', found);
  }
  const { check, status, message } = entry.result;
  return check || status === 'failed' || status === 'warned'
    ? move(entry.start.words, status, message)
    : undefined;
}
