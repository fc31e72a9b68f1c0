import { definitionOf, type Action } from '#shared/actions/catalogue';
import { fingerprint } from '#shared/screen/current';
import type { Screen } from '#shared/screen/model';
import { shorten } from '#shared/text';
import type { Intervention } from '../../../session/run-control';
import { SCREEN_CHANGED } from '../../../session/step-text';
import type { Feedback, PlannerInput } from '../../planner';
import { formatEffect, isSamePage } from './changes';
import type { ModelReply, Move } from './reply';
import type { View } from './vision';

const [MAX_FACTS, MAX_HINTS, MAX_PLANNED, MAX_HISTORY] = [30, 5, 20, 1000];
const MAX_NOTE_LENGTH = 1000;
const MAX_PAGES = 8;

export type HistoryEntry = (Feedback & { think?: string; isClaim?: boolean }) | Intervention;

/** An action as the model gave it, with the screen and the screenshot that it was for. */
export interface Proposal extends Move {
  screen: Screen;
  view?: View;
}

// A line break may press Enter.
const isTyping = (action: Action): boolean =>
  action.action === 'type' ? !action.text.includes('\n') : ['paste', 'edit_text'].includes(action.action);

/** What a model is told of the run so far. Each request stands alone, so this is all that it knows. */
export class Memory {
  history: HistoryEntry[] = [];
  /** How many entries came before those of `history`. */
  forgotten = 0;
  facts: string[] = [];
  hints: string[] = [];
  plan: string[] = [];
  /** The actions that have left the present screen as it was. */
  withoutEffect: Action[] = [];
  /** Whether the last action that changed the device was an edit of a field. */
  endsWithTyping = false;
  /** How each of the latest pages looked when it was last shown. */
  private pages: Screen[] = [];

  addReply({ notes, plan }: ModelReply): void {
    this.addFacts(notes);
    this.plan = plan?.slice(0, MAX_PLANNED).map((item) => shorten(item, 200)) ?? this.plan;
  }

  addResult({ feedback, interventions, frame: { screen } }: PlannerInput, last?: Proposal): void {
    const { action, think, view, screen: before } = last ?? {};
    if (feedback?.words) {
      // The step's own words have the device's pixels, which a model that saw a screenshot would not know again.
      const hasPoints = view && action && !feedback.edited && ('x' in action || 'x1' in action);
      const earlier = this.pages.find((page) => isSamePage(page, screen));
      const effect = feedback.status === 'ok' && before ? formatEffect(before, screen, earlier) : '';
      this.history.push({
        ...feedback,
        think,
        isClaim: action?.action === 'done',
        words: hasPoints ? JSON.stringify(action) : feedback.words,
        message:
          effect && feedback.message === SCREEN_CHANGED ? effect : `${feedback.message} ${effect}`.trim(),
      });
    }
    this.pages = [...this.pages.filter((page) => !isSamePage(page, screen)), screen].slice(-MAX_PAGES);
    const isSame = before !== undefined && fingerprint(before) === fingerprint(screen);
    if (!isSame) this.withoutEffect = [];
    // A search that fails has scrolled, so the screen differs. An index would then mean another element.
    const wasInVain = feedback?.status === 'refused' ? isSame || action?.action !== 'tap' : isSame;
    if (action && wasInVain && (feedback?.status === 'ok' || feedback?.status === 'refused'))
      this.withoutEffect.push(action);
    if (feedback?.status === 'ok' && action?.action === 'remember') this.addFacts([action.text]);
    this.trackTyping(feedback, action);
    if (interventions.some(({ kind }) => kind === 'manual')) this.endsWithTyping = false;
    this.history.push(...interventions);
    this.forgotten += this.history.splice(0, this.history.length - MAX_HISTORY).length;
    const hints = interventions.flatMap((item) => (item.kind === 'hint' ? item.text : []));
    this.hints = [...this.hints, ...hints].slice(-MAX_HINTS);
  }

  private trackTyping(feedback?: Feedback, action?: Action): void {
    if (feedback?.status !== 'ok' || !action || action.action === 'done') return;
    // What the person changed the action to is not known here.
    if (feedback.edited) this.endsWithTyping = false;
    else if (!definitionOf(action.action).onlyReads) this.endsWithTyping = isTyping(action);
  }

  private addFacts(facts: string[]): void {
    const added = facts.map((fact) => shorten(fact, MAX_NOTE_LENGTH));
    this.facts = [...new Set([...this.facts, ...added])].slice(-MAX_FACTS);
  }
}
