import { definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { around, type Bounds } from '#shared/geometry';
import { SYSTEM_APP } from '#shared/screen/android';
import { fingerprint } from '#shared/screen/current';
import { isOnlyPixels, type Screen } from '#shared/screen/model';
import { IOS_SYSTEM_ALERT } from '#shared/screen/system-apps';
import { shorten } from '#shared/text';
import type { ActionOutput } from '../actions/executor';
import { formatTarget, namingOf, type Target } from '../actions/target';
import { rewriteTexts } from '../masking/texts';

const MAX_OUTPUT_LENGTH = 4000;
export const PASSWORD_DOTS = '••••';

/** The name of the secret that replaces a typed password. */
export const isPasswordField = (target: Target | undefined): boolean =>
  target?.element?.state.includes('password') === true;

/** Without a target, the action is described as it was proposed. */
export const formatAction = (action: DeviceAction, target: Target | undefined, screen: Screen): string =>
  definitionOf(action.action).format(action, target ? formatTarget(target, screen) : unresolvedName(action));

/** An action as it may be stored: without any secret, PIN or password. */
export function maskedAction(
  action: DeviceAction,
  target: Target | undefined,
  mask: (text: string) => string,
): DeviceAction {
  const kept = rewriteTexts(action, mask);
  const masked = (text: string): string => (/^\$\{secret\.\w+\}$/.test(text) ? text : PASSWORD_DOTS);
  if (kept.action === 'unlock' && kept.pin) return { ...kept, pin: masked(kept.pin) };
  return kept.action === 'type' && isPasswordField(target) ? { ...kept, text: masked(kept.text) } : kept;
}

/** Secrets are masked before the cut, which could otherwise leave half of one. */
export function startOf({ text, diagnostics = '' }: ActionOutput, mask: (text: string) => string): string {
  const whole = mask(text + diagnostics).trimEnd();
  if (whole.length <= MAX_OUTPUT_LENGTH) return whole || 'There was no output.';
  return `${shorten(whole, MAX_OUTPUT_LENGTH)} [cut from ${whole.length} characters]`;
}

function unresolvedName(action: DeviceAction): string {
  if (action.action === 'submit_message') return 'the Send button';
  const { index, id, text, x, y } = namingOf(action);
  if (index !== undefined) return `element ${index}`;
  if (id !== undefined) return `#${id}`;
  if (definitionOf(action.action).targetKind !== 'pointer') return 'the focused field';
  return text === undefined ? [x, y].join() : `"${text}"`;
}

export function outlineOf(target: Target | undefined): { index?: number; bounds: Bounds } | undefined {
  const { point, element } = target ?? {};
  if (point) return { bounds: around(point) };
  return element && { index: element.index, bounds: element.bounds };
}

export const SCREEN_CHANGED = 'The screen changed.';

export function formatChange(before: Screen, after: Screen): string {
  if (after.doubtful)
    return `The screenshot changed${after.elements.length > 0 ? ', but the elements did not' : ''}.`;
  if (isOnlyPixels(after)) return 'Sent. Only the screenshot can show its effect.';
  if (before.unreadable || after.unreadable) return 'Sent. The screen could not be read to see its effect.';
  if (after.app !== before.app)
    return `${[SYSTEM_APP, IOS_SYSTEM_ALERT].includes(after.app) ? 'A system dialog' : after.app} is now in front.`;
  return fingerprint(before) === fingerprint(after) ? 'Nothing on the screen changed.' : SCREEN_CHANGED;
}
