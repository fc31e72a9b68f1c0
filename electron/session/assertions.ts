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

const failureOf = ({ found }: CheckOutcome): RunResult => ({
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

interface ClaimOptions {
  passedEarlier?: number;
  /** Asked when a check fails. True means that the planner will work on, so that this attempt is not the verdict. */
  willRetry?: (failed: CheckOutcome) => boolean;
}

/**
 * The result of a run whose planner claims success. Only checks make it `passed`.
 * An attempt that will be retried records no check, because a test that is made from the run would replay it.
 */
export async function verifyClaim(
  session: AssertionContext,
  claim: string,
  checks: Check[],
  { passedEarlier = 0, willRetry }: ClaimOptions = {},
): Promise<RunResult> {
  // The planner may have thought for a long time since it saw the screen.
  if (checks.length > 0) await session.observe();
  const unrecorded: CheckOutcome[] = [];
  for (const check of checks) {
    const outcome = await evaluate(session, check);
    unrecorded.push(outcome);
    if (!outcome.held && willRetry?.(outcome)) return failureOf(outcome);
    if (outcome.held && willRetry && check !== checks.at(-1)) continue;
    for (const each of unrecorded.splice(0)) await recordCheck(session, each);
    if (!outcome.held) return failureOf(outcome);
  }
  const passed = passedEarlier + checks.length;
  if (passed > 0)
    return { outcome: 'passed', reason: passed === 1 ? 'The check passed.' : `All ${passed} checks passed.` };
  return {
    outcome: 'unverified',
    reason: `The planner says it is done, and nothing checked that. ${claim}`.trim(),
  };
}
