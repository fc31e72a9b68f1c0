import { type ActionOf, catalogue } from '../../shared/actions/catalogue';
import { explain, TapwardenError } from '../../shared/errors';
import type { Ending } from '../../shared/runs/events';
import { type Check, evaluateCheck } from '../../shared/screen/checks';
import { readable, type Screen } from '../../shared/screen/model';
import { count } from '../../shared/words';
import type { Gate } from '../actions/gate';
import type { Journal } from '../runs/journal';
import type { Feedback, Planner } from './planner';

export interface Pursuit {
  planner: Planner;
  gate: Gate;
  journal: Journal;
  signal: AbortSignal;
  maxSteps: number;
  /** Judged on the final screen. */
  checks: Check[];
  /** Opened before the planner starts. */
  app?: string;
  /** The one folder of this computer that a planner may read and write. */
  folder: string;
}

/** Observe, propose, approve, act, settle and feed back, until done or the step limit. Never throws. */
export async function pursueGoal(pursuit: Pursuit): Promise<Ending> {
  try {
    return await loop(pursuit);
  } catch (thrown) {
    const error = TapwardenError.from(pursuit.signal.aborted ? pursuit.signal.reason : thrown);
    if (error.kind === 'stopped') return { outcome: 'stopped', reason: explain(error) };
    return { outcome: 'error', reason: explain(error), problem: error.problem };
  }
}

async function loop(pursuit: Pursuit): Promise<Ending> {
  const { planner, gate, signal, maxSteps, app, folder } = pursuit;
  let { screen } = await gate.observe();
  if (app !== undefined) {
    const opened = await gate.submit({
      action: { action: 'launch', package: app },
      by: 'person',
      seen: screen,
    });
    if (opened.status === 'refused') throw opened.error;
    screen = opened.frame.screen;
  }

  let feedback: Feedback | undefined;
  let checksHeld = 0;
  for (let steps = 0; ;) {
    signal.throwIfAborted();
    if (steps === maxSteps) {
      return {
        outcome: 'failed',
        reason: `The limit of ${count(maxSteps, 'step')} was reached before the goal.`,
      };
    }
    const move = await planner.next({ screen, feedback, signal });
    signal.throwIfAborted();
    feedback = undefined;

    if ('check' in move) {
      const checked = await verify(move.check, screen, pursuit);
      if (checked.failure) return checked.failure;
      screen = checked.screen;
      checksHeld++;
      continue;
    }
    steps++;
    const { action, think, plan } = move;
    if (action.action === 'done') return finish({ action, think }, screen, checksHeld, pursuit);
    const result = await gate.submit({ action, think, plan, by: 'planner', seen: screen, host: { folder } });
    const { status, words, message } = result;
    feedback = { status, words, message, code: status === 'refused' ? result.error.code : undefined };
    screen = result.frame.screen;
  }
}

async function finish(
  { action, think }: { action: ActionOf<'done'>; think?: string },
  seen: Screen,
  checksHeld: number,
  pursuit: Pursuit,
): Promise<Ending> {
  const { gate, journal, checks } = pursuit;
  const { success = true, reason = '' } = action;
  const step = journal.nextStep();
  const words = catalogue.done.inWords(action, '');
  await journal.record({ type: 'proposed', step, by: 'planner', action, words, think, needsDecision: false });
  await journal.record({ type: 'action_finished', step, ok: success, message: reason });
  if (!success) return { outcome: 'failed', reason: reason || 'The planner gave up, and gave no reason.' };

  // The planner may have thought for a long time since it saw the screen.
  let screen = checks.length > 0 ? (await gate.observe()).screen : seen;
  for (const check of checks) {
    const checked = await verify(check, screen, pursuit);
    if (checked.failure) return checked.failure;
    screen = checked.screen;
  }
  const held = checksHeld + checks.length;
  if (held > 0)
    return { outcome: 'passed', reason: held === 1 ? 'The check held.' : `All ${held} checks held.` };
  return {
    outcome: 'unverified',
    reason: `The planner says it is done, and nothing checked that. ${reason}`.trim(),
  };
}

/** A check that does not hold at once gets until the settling deadline to come true. */
async function verify(
  check: Check,
  seen: Screen,
  { gate, journal }: Pursuit,
): Promise<{ screen: Screen; failure?: Ending }> {
  const holds = (screen: Screen): boolean => evaluateCheck(check, screen).held;
  const screen = readable(holds(seen) ? seen : (await gate.observe(holds)).screen);
  const { held, found } = evaluateCheck(check, screen);
  await journal.record({ type: 'checked', check, held, found });
  return { screen, failure: held ? undefined : { outcome: 'failed', reason: `A check failed: ${found}` } };
}
