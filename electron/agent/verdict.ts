import { explain, TapwardenError } from '../../shared/errors';
import type { Ending } from '../../shared/runs/events';
import { type Check, evaluateCheck, subjectsOf } from '../../shared/screen/checks';
import {
  complete,
  doubtAboutAbsence,
  showsNoText,
  type Frame,
  provesAbsence,
  readable,
  type Screen,
} from '../../shared/screen/model';
import { namesSecret, unconcealed } from '../actions/conceal';
import type { Gate } from '../actions/gate';
import type { Journal } from '../runs/journal';

export interface Judge {
  journal: Journal;
  gate: Pick<Gate, 'withToasts' | 'awaitReaction'>;
  observe: (ready?: (screen: Screen) => boolean) => Promise<Frame>;
}

/** A check is about what the device really shows, unless it names a secret by its reference. */
const screenFor = ({ text }: Check, screen: Screen): Screen =>
  namesSecret(text) ? screen : unconcealed(screen);

/** A check that does not hold at once gets until the settling deadline to come true. */
export async function verify(
  check: Check,
  seen: Frame,
  { observe, gate, journal }: Judge,
): Promise<{ frame: Frame; failure?: Ending }> {
  const isAbsence = check.is === 'not visible';
  const holds = (screen: Screen): boolean =>
    evaluateCheck(check, screenFor(check, screen)).held &&
    (!isAbsence || (provesAbsence(screen) && !showsNoText(screen)));
  let frame =
    isAbsence || (check.is === 'visible' && !holds(seen.screen)) ? await gate.withToasts(seen) : seen;
  // A toast goes by itself, so waiting would only hide it.
  if (!holds(frame.screen) && (frame === seen || !isAbsence)) frame = await observe(holds);
  if (isAbsence && holds(frame.screen)) frame = await gate.awaitReaction(frame);
  const screen = screenFor(check, frame.screen);
  // Which app is in front is known even without a tree.
  const { held, found } = evaluateCheck(check, check.is === 'in front' ? screen : readable(screen));
  if (check.is !== 'in front' && subjectsOf(check, screen).length === 0) complete(screen);
  const doubt = isAbsence && held ? doubtAboutAbsence(screen) : undefined;
  if (doubt) throw doubt;
  await journal.record({ type: 'checked', check, held, found });
  return { frame, failure: held ? undefined : { outcome: 'failed', reason: `A check failed: ${found}` } };
}

/** How a run ends that was cut short by what was thrown. */
export function endingAfter(thrown: unknown, conceal: (text: string) => string): Ending {
  const error = TapwardenError.from(thrown);
  const problem = { ...error.problem, message: conceal(error.message) };
  if (error.kind === 'stopped') return { outcome: 'stopped', reason: explain(problem) };
  if (error.code === 'LIMIT_REACHED') return { outcome: 'failed', reason: explain(problem) };
  return { outcome: 'error', reason: explain(problem), problem };
}

/** How a run ends whose planner claims success. Only checks make it `passed`. */
export async function verdictOn(
  claim: string,
  checks: Check[],
  heldEarlier: number,
  judge: Judge,
): Promise<Ending> {
  // The planner may have thought for a long time since it saw the screen.
  let frame: Frame | undefined;
  for (const check of checks) {
    const checked = await verify(check, frame ?? (await judge.observe()), judge);
    if (checked.failure) return checked.failure;
    frame = checked.frame;
  }
  const held = heldEarlier + checks.length;
  if (held > 0)
    return { outcome: 'passed', reason: held === 1 ? 'The check held.' : `All ${held} checks held.` };
  return {
    outcome: 'unverified',
    reason: `The planner says it is done, and nothing checked that. ${claim}`.trim(),
  };
}
