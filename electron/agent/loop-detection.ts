import { createHash, randomUUID } from 'node:crypto';
import { type ActionName, definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { fingerprint, pageKey } from '#shared/screen/current';
import type { Frame } from '#shared/screen/model';
import type { StepResult } from '../session/step';

interface StepSummary {
  action: ActionName;
  words: string;
  /** The page that it was taken on. */
  page: string;
  changedScreen: boolean;
  failed: boolean;
}

const imageKey = ({ image }: Frame): string => (image ? createHash('sha1').update(image).digest('hex') : '');

/**
 * Keys and points may act inside an element (a selection, a caret, a canvas), which only the screenshot shows.
 * For other actions it is ignored, because an animation would hide a loop.
 */
export function summaryOf(
  action: DeviceAction,
  before: Frame,
  { status, words, frame }: StepResult,
): StepSummary {
  const failed = status !== 'ok';
  const actsInside = !failed && (action.action === 'press' || 'x' in action || 'x1' in action);
  const [earlier, later] = actsInside ? [imageKey(before), imageKey(frame)] : ['', ''];
  const { doubtful = false } = frame.screen;
  // Without elements, one page cannot be told from another.
  const page =
    doubtful && before.screen.elements.length === 0 ? randomUUID() : pageKey(before.screen) + earlier;
  const changedScreen =
    doubtful || earlier !== later || fingerprint(frame.screen) !== fingerprint(before.screen);
  return { action: action.action, words, page, changedScreen, failed };
}

interface LoopWarning {
  /** What is wrong, for the person too. */
  finding: string;
  hint: string;
}

type LoopCheck = (trail: StepSummary[], threshold: number) => LoopWarning | undefined;

const NAVIGATION: ActionName[] = ['scroll', 'swipe', 'back', 'home', 'recents', 'wait'];
const MAX_CYCLE_LENGTH = 5;

const keyOf = ({ words, page }: StepSummary): string => `${words}\n${page}`;

function hintFor({ action }: StepSummary): string {
  if (action === 'scroll' || action === 'swipe')
    return 'There is no more that way. Choose from what is listed, go the other way, or go back.';
  if (action === 'wait' || action === 'wait_for_content')
    return 'Waiting does not help. Act on what the screen shows now.';
  if (action === 'launch' || action === 'switch_app')
    return 'If the app is in front, work in it. If it is not, tap its icon on the home screen.';
  if (action === 'back' || action === 'home')
    return 'There is nowhere further back. Launch the app that the goal needs.';
  const { targetKind } = definitionOf(action);
  if (targetKind === 'field')
    return 'Look at what the field holds. If it is right, go on to the next field or the button; if not, type with "clear": true.';
  if (targetKind === 'pointer')
    return 'That element does not help. Choose another, close what covers it, or scroll. If the goal is already reached, say done.';
  return 'Try another kind of action. If the goal is already reached, say done.';
}

/** Several actions in a row have left the screen as it was. Those that only fetch something are not meant to change it. */
export const stuckScreen: LoopCheck = (trail, threshold) => {
  const recent = trail
    .filter(({ action, failed }) => failed || definitionOf(action).targetKind !== 'device')
    .slice(-threshold);
  const last = recent.at(-1);
  if (
    !last ||
    last !== trail.at(-1) ||
    recent.length < threshold ||
    recent.some(({ changedScreen }) => changedScreen)
  )
    return undefined;
  return { finding: `The screen has not changed in ${threshold} steps.`, hint: hintFor(last) };
};

/** The same action on the same page, whatever it has added to a field. */
export const repeatedAction: LoopCheck = (trail, threshold) => {
  const recent = trail.slice(-threshold);
  const last = recent.at(-1);
  if (!last || recent.length < threshold || recent.some((step) => keyOf(step) !== keyOf(last)))
    return undefined;
  return {
    finding: `The same action was taken ${threshold} times in a row: ${last.words}.`,
    hint: `Do not take it again. ${hintFor(last)}`,
  };
};

/** The same few actions on the same pages, twice over. Work that gets somewhere shows new pages. */
export const cycle: LoopCheck = (trail) => {
  const keys = trail.map(keyOf);
  for (let length = 2; length <= MAX_CYCLE_LENGTH && length * 2 <= keys.length; length++) {
    const [earlier, later] = [keys.slice(-2 * length, -length), keys.slice(-length)];
    if (new Set(later).size === 1 || later.some((key, position) => key !== earlier[position])) continue;
    const round = trail.slice(-length).map(({ words }) => words);
    return {
      finding: `The same steps keep repeating: ${round.join(', then ')}.`,
      hint: 'They lead back to where you were. If the goal is reached, say done; otherwise take an action that is not among them.',
    };
  }
  return undefined;
};

/** Many navigation steps, and no action on any page. Scrolling through new rows does not count. */
export const navigationDrift: LoopCheck = (trail, threshold) => {
  const recent = trail.slice(-(threshold + 2));
  if (recent.length < threshold + 2 || recent.some(({ action }) => !NAVIGATION.includes(action)))
    return undefined;
  const isSearch = recent.every(
    ({ action, words, changedScreen }) =>
      ['scroll', 'swipe'].includes(action) && changedScreen && words === recent[0]?.words,
  );
  if (isSearch) return undefined;
  return {
    finding: `The last ${recent.length} steps only navigated.`,
    hint: 'Act directly: tap a listed element, use a search field, use find_and_tap, or launch the app by name.',
  };
};

const HINTS_BEFORE_GIVING_UP = 3;

/** Detects a planner that is stuck, and ends the run if its hints are ignored. */
export class LoopDetector {
  private trail: StepSummary[] = [];
  private hintsInARow = 0;

  constructor(private readonly threshold: number) {}

  after(step: StepSummary): (LoopWarning & { isFinal: boolean }) | undefined {
    this.trail = [...this.trail, step].slice(-2 * Math.max(MAX_CYCLE_LENGTH, this.threshold));
    const alarm = [repeatedAction, stuckScreen, cycle, navigationDrift]
      .map((guard) => guard(this.trail, this.threshold))
      .find(Boolean);
    this.hintsInARow = alarm ? this.hintsInARow + 1 : 0;
    return alarm && { ...alarm, isFinal: this.hintsInARow > HINTS_BEFORE_GIVING_UP };
  }

  /** After the person has intervened, earlier steps no longer count. */
  forget(): void {
    this.trail = [];
    this.hintsInARow = 0;
  }
}
