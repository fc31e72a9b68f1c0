import type { DeviceAction } from '#shared/actions/catalogue';
import { newError, TapwardenError } from '#shared/errors';
import { builtInRules } from '#shared/policy/built-in-rules';
import type { EventOf } from '#shared/runs/events';
import type { Screen } from '#shared/screen/model';
import { secretNameFor } from '#shared/secret-references';
import type { ResolvedTarget } from '../actions/executor';
import { prepare, type Prepared } from '../actions/prepare';
import { formatTarget, type Target } from '../actions/target';
import { actionKey } from './action-key';
import type { PolicyDecision } from './policy/policy';
import { appActedOn } from './policy/risks';
import type { Proposal, StepContext } from './step';
import { formatAction, isPasswordField, maskedAction, outlineOf, PASSWORD_DOTS } from './step-text';

export type Approved = { status: 'approved'; verdict: PolicyDecision; by: Proposal['by'] } & Prepared;

type ApprovalResult = { words: string; edited?: boolean } & (
  | Approved
  | { status: 'refused'; error: TapwardenError }
  | { status: 'rejected'; reason: string; risk?: string }
  | { status: 'withdrawn'; reason: string; risk?: string }
);

const denial = ({ rule = '', risk = '' }: PolicyDecision): TapwardenError =>
  newError.DENIED(
    `The rule "${rule}" denies this. ${risk}.`,
    'Choose another action. Only a person can change the rules, in Settings.',
  );

const REPEAT = 'The same action has just had no visible effect, and may still be in progress';

const asRepeat = ({ rule = 'Repeating an action', risk }: PolicyDecision): PolicyDecision => ({
  effect: 'ask',
  rule,
  risk: risk ? `${risk}. ${REPEAT}` : REPEAT,
});

/** "Allow for this run" covers the same action with the same risk. */
const grantKey = (prepared: Prepared, { risk = '' }: PolicyDecision, screen: Screen): string =>
  actionKey(prepared, screen) + risk;

/** Decides whether an action may run, by the policy or by asking, and records who decided. */
export class Approval {
  private readonly grants = new Set<string>();

  constructor(private readonly context: StepContext) {}

  /** Resolves the action's target. What fails here is refused, and nobody is asked. */
  resolve(action: DeviceAction, screen: Screen): Promise<Prepared> {
    const { reconnector, device, helpers, signals } = this.context;
    return reconnector.retry(() => prepare(action, screen, { device, helpers, signal: signals.stop }));
  }

  async decide(
    step: number,
    proposal: Proposal,
    prepared: Prepared | TapwardenError,
    screen: Screen,
  ): Promise<ApprovalResult> {
    const { policy, log, reaction } = this.context;
    const { by, think, plan } = proposal;
    const proposed = { type: 'proposed', step, by, think, plan } as const;
    if (prepared instanceof TapwardenError) {
      const described = this.describe(proposal, screen);
      await log.record({ ...proposed, ...described, needsDecision: false });
      return { status: 'refused', words: described.words, error: prepared };
    }

    const judged = policy.judge(prepared.action, prepared.target, screen, by);
    const isRepeat = by === 'planner' && reaction.isRepeat(actionKey(prepared, screen), screen);
    const verdict = isRepeat && judged.effect !== 'deny' ? asRepeat(judged) : judged;
    const { risk, rule } = verdict;
    const described = this.describe(
      { ...prepared, action: await this.maskTypedSecrets(step, prepared, by) },
      screen,
    );
    const approved = { status: 'approved', words: described.words, verdict, by, ...prepared } as const;
    // What a person does is their own approval.
    const isOnlyANote = prepared.action.action === 'remember' && verdict.effect === 'allow';
    const wouldAsk = by === 'planner' && verdict.effect !== 'deny' && !isOnlyANote && this.asksAbout(verdict);
    const isGranted = wouldAsk && !isRepeat && this.grants.has(grantKey(prepared, verdict, screen));
    const needsDecision = wouldAsk && !isGranted;
    await log.record({ ...proposed, ...described, risk, rule, needsDecision });
    if (needsDecision) return this.ask(step, approved, screen);
    if (verdict.effect === 'deny') {
      await log.record({ type: 'decided', step, approved: false, by: 'policy', reason: rule });
      return { status: 'refused', words: described.words, error: denial(verdict) };
    }
    const decider = by === 'person' || isGranted ? 'person' : 'policy';
    await log.record({
      type: 'decided',
      step,
      approved: true,
      by: decider,
      standing: isGranted || undefined,
    });
    return approved;
  }

  /** The same target may mean more by now: an OK under another question, or Enter beside a new Pay button. */
  checkAgain({ action, verdict: earlier, by }: Approved, scene: ResolvedTarget): void {
    const verdict = this.judge(action, scene, by);
    const isApproved = [verdict.risk, asRepeat(verdict).risk].includes(earlier.risk);
    if (verdict.effect === 'allow' || isApproved || !this.asksAbout(verdict)) return;
    const message = `The screen has changed, and the action now falls under "${verdict.rule ?? ''}", so it was not taken.`;
    throw newError.TARGET_STALE(message, 'Look at the screen again.');
  }

  /** For a target that a skill has only just found, and that nobody has been asked about. */
  checkNewTarget(action: DeviceAction, scene: ResolvedTarget, by: Proposal['by']): void {
    const verdict = this.judge(action, scene, by);
    if (by === 'person' || verdict.effect === 'allow' || !this.asksAbout(verdict)) return;
    const message = `${formatTarget(scene.target, scene.screen)} is visible now, and was not tapped. ${verdict.risk ?? ''}.`;
    throw newError.NEEDS_APPROVAL(message, 'Tap it in a separate step.');
  }

  /** In whose name the parts of a composite are checked. They need no check if it was approved whole and no rule denies anything. */
  checksPartsAs({ verdict, by }: Approved): Proposal['by'] | undefined {
    const isApproved = by === 'person' || this.asksAbout(verdict) || !this.asksAbout({ effect: 'ask' });
    if (!isApproved) return by;
    return this.context.policy.deniesAnything ? 'person' : undefined;
  }

  private async ask(
    step: number,
    proposed: Approved & { words: string },
    screen: Screen,
  ): Promise<ApprovalResult> {
    const { control, log, policy } = this.context;
    const { words, verdict } = proposed;
    const { risk, rule } = verdict;
    // Resolving an edit may ask a model, so it is done once.
    const edits = new Map<DeviceAction, Approved>();
    const checkEdit = async (edit: DeviceAction): Promise<void> => {
      if (!edits.has(edit)) edits.set(edit, await this.resolveEdit(edit, proposed, screen));
    };
    const decision = await control.requestApproval({ step, words, risk, rule, checkEdit });
    const { approved, withdrawn, forRestOfRun } = decision;
    const reason = decision.reason?.trim() ?? '';
    const by = decision.unattended ? 'policy' : 'person';
    const decided = { type: 'decided', step, approved, by, reason: reason || undefined, withdrawn } as const;
    const edit = approved && decision.edit && (await checkEdit(decision.edit), edits.get(decision.edit));
    if (edit) {
      await this.maskTypedSecrets(step, edit, 'planner');
      const described = this.describe(edit, screen);
      await log.record({ ...decided, edit: described });
      return { ...edit, words: described.words, edited: true };
    }
    await log.record({ ...decided, standing: (approved && forRestOfRun) || undefined });
    if (!approved) return { status: withdrawn ? 'withdrawn' : 'rejected', words, reason, risk };
    if (forRestOfRun) {
      const app = appActedOn(proposed.action, proposed.target, screen);
      if (rule === builtInRules.leaving && app !== undefined) policy.scope?.apps.add(app);
      this.grants.add(grantKey(proposed, verdict, screen));
    }
    return proposed;
  }

  private async resolveEdit(edit: DeviceAction, { action }: Prepared, screen: Screen): Promise<Approved> {
    // The card shows a password as dots, which represent it in an edit too.
    const isMasked = edit.action === 'type' && edit.text === PASSWORD_DOTS && action.action === 'type';
    const prepared = await this.resolve(isMasked ? { ...edit, text: action.text } : edit, screen);
    const verdict = this.judge(prepared.action, { screen, target: prepared.target }, 'person');
    return { status: 'approved', by: 'person', verdict, ...prepared };
  }

  /** Throws if a rule denies the action. */
  private judge(
    action: DeviceAction,
    { screen, target }: ResolvedTarget,
    by: Proposal['by'],
  ): PolicyDecision {
    const verdict = this.context.policy.judge(action, target, screen, by);
    if (verdict.effect === 'deny') throw denial(verdict);
    return verdict;
  }

  private asksAbout({ effect }: PolicyDecision): boolean {
    const { ask } = this.context.control;
    return ask === 'every' || (ask === 'risky' && effect === 'ask');
  }

  /** A password, or a secret that is typed key by key, is recognised only after the run has recorded some of it. */
  private async maskTypedSecrets(
    step: number,
    { action, target }: Prepared,
    by: Proposal['by'],
  ): Promise<DeviceAction> {
    const { log, secrets } = this.context;
    if (action.action !== 'type' || secrets.occurIn(action.text)) return action;
    if (!isPasswordField(target))
      return by === 'person' ? { ...action, text: await log.typedManually(step, action.text) } : action;
    // A person's single key is a part of a password. Masking that letter in the goal would show which key it was.
    if (by === 'planner' || action.text.length > 1)
      await log.maskPassword(action.text, `\${secret.${secretNameFor(target.element)}}`);
    return action;
  }

  private describe(
    { action, target }: { action: DeviceAction; target?: Target },
    screen: Screen,
  ): NonNullable<EventOf<'decided'>['edit']> {
    const recorded = maskedAction(action, target, this.context.secrets.mask);
    return { action: recorded, words: formatAction(recorded, target, screen), target: outlineOf(target) };
  }
}
