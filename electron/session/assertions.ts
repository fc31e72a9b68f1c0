import type { RunResult } from '#shared/runs/events';
import { type Check, evaluateCheck, subjectsOf } from '#shared/screen/checks';
import {
  complete,
  doubtAboutAbsence,
  type Frame,
  provesAbsence,
  readable,
  type Screen,
  showsNoText,
} from '#shared/screen/model';
import { namesSecret } from '#shared/screen/originals';
import { unmasked } from '../masking/screens';
import type { RunLog } from '../runs/store/run-log';

interface AssertionContext {
  readonly frame: Frame;
  readonly log: RunLog;
  observe(ready?: (screen: Screen) => boolean): Promise<Frame>;
  readToasts(): Promise<Frame>;
  waitForReaction(): Promise<Frame>;
}

export interface CheckOutcome {
  check: Check;
  held: boolean;
  found: string;
}

/** A check is about what the device really shows, unless it names a secret by its reference. */
const screenFor = ({ text }: Check, screen: Screen): Screen =>
  namesSecret(text) ? screen : unmasked(screen);

/** A check that does not pass at once is retried until the settling timeout. */
async function evaluate(session: AssertionContext, check: Check): Promise<CheckOutcome> {
  const isAbsence = check.is === 'not visible';
  const passes = (screen: Screen): boolean =>
    evaluateCheck(check, screenFor(check, screen)).held &&
    (!isAbsence || (provesAbsence(screen) && !showsNoText(screen)));
  const seen = session.frame;
  let frame =
    isAbsence || (check.is === 'visible' && !passes(seen.screen)) ? await session.readToasts() : seen;
  // A toast disappears by itself, so waiting would only hide it.
  if (!passes(frame.screen) && (frame === seen || !isAbsence)) frame = await session.observe(passes);
  if (isAbsence && passes(frame.screen)) frame = await session.waitForReaction();
  const screen = screenFor(check, frame.screen);
  // Which app is in front is known even without a tree.
  const { held, found } = evaluateCheck(check, check.is === 'in front' ? screen : readable(screen));
  if (check.is !== 'in front' && subjectsOf(check, screen).length === 0) complete(screen);
  const doubt = isAbsence && held ? doubtAboutAbsence(screen) : undefined;
  if (doubt) throw doubt;
  return { check, held, found };
}

export const failureOf = ({ found }: CheckOutcome): RunResult => ({
  outcome: 'failed',
  reason: `A check failed: ${found}`,
});

/** Returns the failure, if there is one. */
export async function recordCheck(
  { log }: AssertionContext,
  outcome: CheckOutcome,
): Promise<RunResult | undefined> {
  await log.record({ type: 'checked', ...outcome });
  return outcome.held ? undefined : failureOf(outcome);
}

/** Returns the failure, if there is one. */
export const runCheck = async (session: AssertionContext, check: Check): Promise<RunResult | undefined> =>
  recordCheck(session, await evaluate(session, check));

/** Stops at the first check that fails, and records nothing. */
export async function evaluateChecks(session: AssertionContext, checks: Check[]): Promise<CheckOutcome[]> {
  // The planner may have thought for a long time since it saw the screen.
  if (checks.length > 0) await session.observe();
  const outcomes: CheckOutcome[] = [];
  for (const check of checks) {
    const outcome = await evaluate(session, check);
    outcomes.push(outcome);
    if (!outcome.held) break;
  }
  return outcomes;
}

/** The result of a run whose planner claims success. Only checks make it `passed`. */
export async function recordClaim(
  session: AssertionContext,
  claim: string,
  outcomes: CheckOutcome[],
  passedEarlier = 0,
): Promise<RunResult> {
  for (const outcome of outcomes) {
    const failure = await recordCheck(session, outcome);
    if (failure) return failure;
  }
  const passed = passedEarlier + outcomes.length;
  if (passed > 0)
    return { outcome: 'passed', reason: passed === 1 ? 'The check passed.' : `All ${passed} checks passed.` };
  return {
    outcome: 'unverified',
    reason: `The planner says it is done, and nothing checked that. ${claim}`.trim(),
  };
}
