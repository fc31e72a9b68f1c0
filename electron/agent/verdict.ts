import { explain, TapwardenError } from '../../shared/errors';
import type { Ending } from '../../shared/runs/events';
import { type Check, evaluateCheck, subjectsOf } from '../../shared/screen/checks';
import { complete, type Frame, provesAbsence, readable, type Screen } from '../../shared/screen/model';
import type { Journal } from '../runs/journal';

export interface Judge {
  journal: Journal;
  observe: (ready?: (screen: Screen) => boolean) => Promise<Frame>;
}

/** A check that does not hold at once gets until the settling deadline to come true. */
export async function verify(
  check: Check,
  seen: Frame,
  { observe, journal }: Judge,
): Promise<{ frame: Frame; failure?: Ending }> {
  const isAbsence = check.is === 'not visible';
  const holds = (screen: Screen): boolean =>
    evaluateCheck(check, screen).held && (!isAbsence || provesAbsence(screen));
  const frame = holds(seen.screen) ? seen : await observe(holds);
  // Which app is in front is known even without a tree.
  const { held, found } = evaluateCheck(
    check,
    check.is === 'in front' ? frame.screen : readable(frame.screen),
  );
  if (check.is !== 'in front' && subjectsOf(check, frame.screen).length === 0) complete(frame.screen);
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
