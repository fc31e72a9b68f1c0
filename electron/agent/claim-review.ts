import { type ActionName, definitionOf } from '#shared/actions/catalogue';
import { TapwardenError } from '#shared/errors';
import type { RunResult } from '#shared/runs/events';
import { type Check, checkOf, evaluateCheck, formatCheck } from '#shared/screen/checks';
import type { Screen } from '#shared/screen/model';
import { count, quoted } from '#shared/text';
import {
  type CheckOutcome,
  evaluateChecks,
  failureOf,
  recordCheck,
  recordClaim,
} from '../session/assertions';
import type { RunSession } from '../session/run-session';
import { isToast } from '../session/screen/toasts';
import type { Planner, Review } from './planner';

const MAX_RETRIES = 2;

/** Decides what a planner's claim of success is worth. A model's opinion can ask for more work, and never gives `passed`. */
export class ClaimReview {
  private retries = 0;
  /** The check that failed, until the device is used again. */
  private failed?: CheckOutcome;
  /** The text of a `not visible` check that has failed once. */
  private unwanted?: string;
  /** Why the last claim was not accepted. */
  objection?: string;

  constructor(
    private readonly session: RunSession,
    private readonly planner: Planner,
    private readonly checks: Check[],
  ) {}

  /** Without `action`, a person has used the device. */
  deviceUsed(action?: ActionName): void {
    if (!action || !definitionOf(action).onlyReads) this.failed = undefined;
  }

  /** Undefined if the planner must go back to work. */
  async judge(claim: string, passedEarlier: number, hasStepsLeft: boolean): Promise<RunResult | undefined> {
    const { session, planner, checks, retries, failed } = this;
    // Time alone must not make a check pass: an error message may go away by itself.
    const unchanged = failed && (await recordCheck(session, failed));
    if (unchanged) return unchanged;

    const mayRetry = planner.review !== undefined && hasStepsLeft && retries < MAX_RETRIES;
    const outcomes = await evaluateChecks(session, checks);
    const failure = outcomes.find(({ held }) => !held);
    const isAbsence = failure?.check.is === 'not visible';
    // An attempt that is retried records no check, because a test that is made from the run would replay it.
    if (failure && mayRetry && !(isAbsence && session.frame.screen.nodes.some(isToast))) {
      this.failed = failure;
      if (isAbsence) this.unwanted = failure.check.text;
      return this.sendBack(failureOf(failure).reason);
    }
    const result = await recordClaim(session, claim, outcomes, passedEarlier);
    if (result.outcome === 'passed' && this.unwanted !== undefined) return removedLater(this.unwanted);

    const review = result.outcome === 'unverified' ? await this.review(claim) : undefined;
    const remarks = retries > 0 ? [`The agent was sent back to work ${count(retries, 'time')}.`] : [];
    if (review?.reached) await this.propose(review);
    else if (review) {
      const doubt = `In a model's opinion, the goal is not reached: ${review.reason}`;
      if (mayRetry) return this.sendBack(doubt);
      await this.note(doubt);
      remarks.push(doubt);
    }
    return { ...result, reason: [result.reason, ...remarks].join(' ') };
  }

  /** The claim is unverified with or without a review, so a review that fails does not end the run in an error. */
  private async review(claim: string): Promise<Review | undefined> {
    const { session, planner } = this;
    const signal = session.signals.interrupt;
    if (!planner.review) return undefined;
    const frame = await session.observe();
    try {
      return await planner.review(frame, claim, signal);
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof TapwardenError)) throw error;
      await this.note(`The result could not be reviewed. ${error.message}`);
      return undefined;
    }
  }

  private async sendBack(objection: string): Promise<undefined> {
    this.objection = objection;
    await this.note(`${objection} The agent goes back to work (retry ${++this.retries} of ${MAX_RETRIES}).`);
  }

  private propose({ reason, evidence }: Review): Promise<void> {
    const proposed = assertionsOn(evidence, this.session.frame.screen);
    const listed = proposed.map(({ check }) => ` ${formatCheck(check)}.`).join('');
    const text = `In a model's opinion, the goal is reached: ${reason}${listed && ` It proposes:${listed}`}`;
    return this.session.log.record({ type: 'noted', about: 'review', text, proposed });
  }

  private note(text: string): Promise<void> {
    return this.session.log.record({ type: 'noted', about: 'review', text });
  }
}

/** Closing an error message, or leaving its page, makes the check pass just as finishing the work does. */
const removedLater = (text: string): RunResult => ({
  outcome: 'unverified',
  reason: `${quoted(text)} was on the screen when the agent said it was done, and went away only after the agent was sent back to work. Review those steps.`,
});

function assertionsOn(indices: number[], screen: Screen): { check: Check; index: number }[] {
  return indices
    .flatMap((index) => screen.elements[index - 1] ?? [])
    .map((element) => checkOf(element, screen))
    .filter(({ check }) => evaluateCheck(check, screen).held);
}
