import { abortable } from '../../shared/abort';
import { type DeviceAction, definitionOf } from '../../shared/actions/catalogue';
import { TapwardenError } from '../../shared/errors';
import { confirms } from '../../shared/policy/risky-words';
import { builtInRules } from '../../shared/policy/rules';
import type { Ask, EventOf } from '../../shared/runs/events';
import type { Screen } from '../../shared/screen/model';
import { pageKey } from '../../shared/screen/current';
import { secretsNamedIn } from '../../shared/secret-references';
import type { Journal } from '../runs/journal';
import type { Scene } from './executor';
import type { Policy, Verdict } from './policy';
import type { Prepared } from './prepare';
import type { Reaction } from './reaction';
import { appActedOn } from './risks';
import { actionInWords, forTheRecord, isPasswordField, MASK, outlineOf, secretNameFor } from './step-words';
import { targetInWords } from './target';

export interface Question {
  step: number;
  words: string;
  risk?: string;
  rule?: string;
  /** Throws if an edit could not be carried out, so that the person can correct it before they answer. */
  vet: (edit: DeviceAction) => Promise<void>;
}

export interface Decision {
  approved: boolean;
  reason?: string;
  /** What to do in place of the proposal. */
  edit?: DeviceAction;
  forRestOfRun?: boolean;
  withdrawn?: boolean;
  /** No person decided: there was none, or whoever proposed it has given up. */
  unattended?: boolean;
}

export interface Supervision {
  /** May change while the run goes on. */
  readonly ask: Ask;
  /** Waits for a person. Throws `STOPPED` if there is none. */
  decide: (question: Question) => Promise<Decision>;
}

export interface Candidate {
  action: DeviceAction;
  by: 'planner' | 'person';
  think?: string;
  plan?: string[];
}

export type Ruling = { words: string; edited?: boolean } & (
  | ({ status: 'approved'; verdict: Verdict; by: Candidate['by'] } & Prepared)
  | { status: 'refused'; error: TapwardenError }
  | { status: 'rejected'; reason: string; risk?: string }
  | { status: 'withdrawn'; reason: string; risk?: string }
);

interface Means {
  policy: Policy;
  journal: Journal;
  signal: AbortSignal;
  conceal: (text: string) => string;
  prepare: (action: DeviceAction, screen: Screen) => Promise<Prepared>;
  supervision?: Supervision;
  reaction: Reaction;
}

const denial = ({ rule = '', risk = '' }: Verdict): TapwardenError =>
  new TapwardenError(
    'DENIED',
    `The rule "${rule}" denies this. ${risk}.`,
    'Do without it. Only a person can change the rules, in Settings.',
  );

const REPEAT = 'The same action has just had no visible effect, and may still be under way';

const asRepeat = ({ rule = 'Repeating an action', risk }: Verdict): Verdict => ({
  effect: 'ask',
  rule,
  risk: risk ? `${risk}. ${REPEAT}` : REPEAT,
});

/** Decides whether an action may run, by the policy or by asking, and records who decided. */
export class Approval {
  /** What the person has allowed for the rest of the run. */
  private readonly standing = new Set<string>();

  constructor(private readonly means: Means) {}

  async rule(step: number, candidate: Candidate, screen: Screen): Promise<Ruling> {
    const { policy, journal, signal, conceal, prepare, supervision } = this.means;
    const { by, think, plan } = candidate;
    const proposed = {
      type: 'proposed',
      step,
      by,
      think: think && conceal(think),
      plan: plan?.map(conceal),
    } as const;
    const prepared = await prepare(candidate.action, screen).catch((error: unknown) => {
      signal.throwIfAborted();
      return TapwardenError.from(error);
    });
    if (prepared instanceof TapwardenError) {
      const described = this.describe(candidate, screen);
      await journal.record({ ...proposed, ...described, needsDecision: false });
      return { status: 'refused', words: described.words, error: prepared };
    }

    const judged = policy.judge(prepared.action, prepared.target, screen, by);
    const isRepeat = by === 'planner' && this.means.reaction.isRepeat(actionKey(prepared, screen), screen);
    const verdict = isRepeat && judged.effect !== 'deny' ? asRepeat(judged) : judged;
    const { risk, rule } = verdict;
    const described = this.describe(
      { ...prepared, action: await this.withoutSecrets(step, prepared, by) },
      screen,
    );
    const { words } = described;
    // What a person does is their own approval.
    const isOnlyANote = prepared.action.action === 'remember' && verdict.effect === 'allow';
    const wouldAsk = by === 'planner' && verdict.effect !== 'deny' && !isOnlyANote && this.asksAbout(verdict);
    const standing = wouldAsk && !isRepeat && this.standing.has(keyOf(prepared, verdict, screen));
    const asked = wouldAsk && !standing ? supervision : undefined;
    await journal.record({ ...proposed, ...described, risk, rule, needsDecision: asked !== undefined });
    if (verdict.effect === 'deny') {
      await journal.record({ type: 'decided', step, approved: false, by: 'policy', reason: rule });
      return { status: 'refused', words, error: denial(verdict) };
    }
    if (!asked) {
      await journal.record({
        type: 'decided',
        step,
        approved: true,
        by: by === 'person' || standing ? 'person' : 'policy',
        standing: standing || undefined,
      });
      return { status: 'approved', words, verdict, by, ...prepared };
    }

    let edit: (Prepared & { verdict: Verdict; of: DeviceAction }) | undefined;
    const vet = async (action: DeviceAction): Promise<void> => {
      if (edit?.of === action) return;
      // The card shows a password as a mask, which stands for it in an edit too.
      const isMasked = action.action === 'type' && action.text === MASK && prepared.action.action === 'type';
      const changed = await prepare(
        isMasked && 'text' in prepared.action ? { ...action, text: prepared.action.text ?? '' } : action,
        screen,
      );
      const itsVerdict = policy.judge(changed.action, changed.target, screen, 'person');
      if (itsVerdict.effect === 'deny') throw denial(itsVerdict);
      edit = { ...changed, verdict: itsVerdict, of: action };
    };
    const decision = await abortable(asked.decide({ step, words, risk, rule, vet }), signal);
    const { approved, withdrawn, forRestOfRun } = decision;
    const reason = conceal(decision.reason?.trim() ?? '');
    const decided = {
      type: 'decided',
      step,
      approved,
      by: decision.unattended ? 'policy' : 'person',
      reason: reason || undefined,
      withdrawn,
    } as const;
    if (approved && decision.edit) await vet(decision.edit);
    if (approved && decision.edit && edit) {
      await this.withoutSecrets(step, edit, 'planner');
      const changed = this.describe(edit, screen);
      await journal.record({ ...decided, edit: changed });
      return {
        status: 'approved',
        words: changed.words,
        edited: true,
        by: 'person',
        action: edit.action,
        target: edit.target,
        verdict: edit.verdict,
      };
    }
    await journal.record({ ...decided, standing: (approved && forRestOfRun) || undefined });
    if (!approved) return { status: withdrawn ? 'withdrawn' : 'rejected', words, reason, risk };
    if (forRestOfRun) this.allowFromNowOn(prepared, verdict, screen);
    return { status: 'approved', words, verdict, by, ...prepared };
  }

  /** The same target may mean more by now: an OK under another question, or Enter beside a new Pay button. */
  confirm(action: DeviceAction, earlier: Verdict, { screen, target }: Scene, by: Candidate['by']): void {
    const verdict = this.means.policy.judge(action, target, screen, by);
    if (verdict.effect === 'deny') throw denial(verdict);
    if (
      verdict.effect === 'allow' ||
      [verdict.risk, asRepeat(verdict).risk].includes(earlier.risk) ||
      !this.asksAbout(verdict)
    )
      return;
    const message = `The screen has changed, and the action now falls under "${verdict.rule ?? ''}", so it was not taken.`;
    throw new TapwardenError('TARGET_STALE', message, 'Look at the screen again.');
  }

  /** For a target that a skill has only just found, and that nobody has been asked about. */
  permit(action: DeviceAction, { screen, target }: Scene, by: Candidate['by']): void {
    const verdict = this.means.policy.judge(action, target, screen, by);
    if (verdict.effect === 'deny') throw denial(verdict);
    if (by === 'person' || verdict.effect === 'allow' || !this.asksAbout(verdict)) return;
    const message = `${targetInWords(target, screen)} is in sight now, and was not tapped. ${verdict.risk ?? ''}.`;
    throw new TapwardenError('NEEDS_APPROVAL', message, 'Tap it with a step of its own.');
  }

  /** What checks each part of a composite, unless it was approved whole and no rule denies anything. */
  vetter(verdict: Verdict, by: Candidate['by']): ((part: DeviceAction, scene: Scene) => void) | undefined {
    const isApproved = by === 'person' || this.asksAbout(verdict) || !this.asksAbout({ effect: 'ask' });
    if (isApproved && !this.means.policy.deniesAnything) return undefined;
    return (part, scene) => this.permit(part, scene, isApproved ? 'person' : by);
  }

  private asksAbout({ effect }: Verdict): boolean {
    const ask = this.means.supervision?.ask;
    return ask === 'every' || (ask === 'risky' && effect === 'ask');
  }

  private allowFromNowOn(prepared: Prepared, verdict: Verdict, screen: Screen): void {
    const { scope } = this.means.policy;
    const app = appActedOn(prepared.action, prepared.target, screen);
    if (verdict.rule === builtInRules.leaving && app !== undefined) scope?.apps.add(app);
    this.standing.add(keyOf(prepared, verdict, screen));
  }

  /** A password, or a secret that is typed key by key, is known for one only once the run has recorded some of it. */
  private async withoutSecrets(
    step: number,
    { action, target }: Prepared,
    by: Candidate['by'],
  ): Promise<DeviceAction> {
    const { journal, conceal } = this.means;
    if (action.action !== 'type' || secretsNamedIn(conceal(action.text)).length > 0) return action;
    if (!isPasswordField(target))
      return by === 'person'
        ? { ...action, text: await journal.typedByHand(step, action.text, conceal) }
        : action;
    // A person's single key is a part of a password. Masking that letter in the goal would show which key it was.
    if (by === 'planner' || action.text.length > 1)
      await journal.maskPassword(action.text, `\${secret.${secretNameFor(target.element)}}`);
    return action;
  }

  private describe(
    { action, target }: Pick<Candidate, 'action'> & Partial<Pick<Prepared, 'target'>>,
    screen: Screen,
  ): NonNullable<EventOf<'decided'>['edit']> {
    const kept = forTheRecord(action, target, this.means.conceal);
    return { action: kept, words: actionInWords(kept, target, screen), target: outlineOf(target) };
  }
}

/** Equal for the same action on the same control of the same app, however the control was named. */
export function actionKey({ action, target }: Pick<Prepared, 'action' | 'target'>, screen: Screen): string {
  const { element } = target;
  const isNamed = element && (element.label !== '' || element.id !== '');
  // The switches of a list share an id, and differ only in their rows.
  const control = element && [
    element.role,
    element.id,
    element.role === 'field' ? '' : element.label,
    element.caption,
  ];
  // An OK means whatever its page asks, so it is the same only on the same page.
  const page =
    element && (!isNamed || confirms(element.label)) ? [pageKey(screen), element.bounds] : undefined;
  const isPointer = element && definitionOf(action.action).aim === 'pointer';
  const naming = isPointer
    ? { text: undefined, id: undefined, ...(isNamed && { x: undefined, y: undefined }) }
    : {};
  return JSON.stringify([
    { ...action, index: undefined, ...naming },
    control,
    page,
    appActedOn(action, target, screen),
  ]);
}

/** What makes two proposals "this" again: the same action with the same risk. */
const keyOf = (prepared: Prepared, { risk = '' }: Verdict, screen: Screen): string =>
  actionKey(prepared, screen) + risk;
