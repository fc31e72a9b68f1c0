import type { DeviceAction } from '#shared/actions/catalogue';
import { pageKey } from '#shared/screen/current';
import { focusedField } from '#shared/screen/find';
import type { Element, Screen } from '#shared/screen/model';

/** An app that waits for its server may show nothing for this long. */
const REACTION_TIMEOUT_MS = 5000;

/** They ask the app to do something, which may be done twice if they are repeated. */
const REQUESTS: DeviceAction['action'][] = [
  'tap',
  'double_tap',
  'right_click',
  'long_press',
  'select_option',
  'upload',
  'press',
  'enter',
  'submit_message',
  'find_and_tap',
  'composite',
];
const GESTURES: DeviceAction['action'][] = [
  'swipe',
  'drag',
  'drag_and_drop',
  'set_slider',
  'back',
  'open_url',
];

/** In a browser, buttons and their icons come and go as the pointer moves. Other devices give no `ref`. */
function withoutHover(screen: Screen, other: Screen): Screen {
  const labelled = new Set(
    other.elements.filter(({ label }) => label !== '').map(({ node }) => other.nodes[node]?.ref),
  );
  const lasts = ({ role, node, label }: Element): boolean => {
    const ref = screen.nodes[node]?.ref;
    return role !== 'button' || ref === undefined || (label !== '' && labelled.has(ref));
  };
  return { ...screen, elements: screen.elements.filter(lasts) };
}

/** A clock, the keyboard and a field that loses the focus are no answer to an action. */
function hasReacted(before: Screen, now: Screen): boolean {
  const [was, is] = [focusedField(before), focusedField(now)];
  const isFieldUsed =
    is !== undefined && (is.id !== was?.id || is.node !== was.node || is.value !== was.value);
  return (
    pageKey(withoutHover(before, now)) !== pageKey(withoutHover(now, before)) ||
    isFieldUsed ||
    now.unreadToast === true
  );
}

/** Remembers the last action for as long as it has had no visible effect. */
export class Reaction {
  private awaited?: { screen: Screen; dueAt: number; request?: string };

  /** How much longer the app may take to react to it. */
  get remainingMs(): number {
    return Math.max(0, (this.awaited?.dueAt ?? 0) - performance.now());
  }

  /** `key` is equal for the same action on the same control. */
  actionEnded({ action }: DeviceAction, key: string, before: Screen, after: Screen): void {
    const isRequest = REQUESTS.includes(action);
    if (isRequest || GESTURES.includes(action))
      this.awaited = {
        screen: before,
        dueAt: performance.now() + REACTION_TIMEOUT_MS,
        request: isRequest ? key : undefined,
      };
    // Without elements, only the screenshot shows a change.
    if (after.doubtful) this.awaited = undefined;
    this.saw(after);
  }

  /** Returns whether nothing is awaited any more. */
  saw(screen: Screen): boolean {
    if (this.awaited && !screen.unreadable && hasReacted(this.awaited.screen, screen))
      this.awaited = undefined;
    return this.awaited === undefined;
  }

  isRepeat(key: string, screen: Screen): boolean {
    return !this.saw(screen) && this.awaited?.request === key && screen.elements.length > 0;
  }
}
