import { abortable } from '#shared/abort';
import type { Key } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import { overlaps } from '#shared/geometry';
import { focusedField } from '#shared/screen/find';
import type { Element, Screen } from '#shared/screen/model';
import { elementName } from '#shared/screen/text';
import { PART_OF_A_SECRET } from '../storage/secrets';
import type { ExecutionContext } from './executor';
import { placeOf } from './gestures';

// Some versions of Android do not report how long a password is.
const MAX_UNSEEN_TEXT_LENGTH = 64;

/** Focuses the target, and returns the field that then has the focus, if the tree shows one. */
export async function focus(context: ExecutionContext): Promise<Element | undefined> {
  const { device, signal, target, screen, settle, uncover } = context;
  const { element } = target;
  if (!element || element.state.includes('focused')) return element;
  const scene = await uncover(placeOf);
  await device.input.tap(placeOf(scene), signal);

  // A search box may hand over to a field on another page, so any newly focused field will do.
  const before = focusedField(screen);
  const taken = (now: Screen): boolean => {
    const field = focusedField(now);
    if (!field) return now.keyboard.length > 0 && !before;
    if (!before || now.window !== screen.window) return true;
    // Positions in the tree change when the keyboard opens, so they are used only to tell identical fields apart.
    return looksAlike(before, element) ? field.node !== before.node : !looksAlike(before, field);
  };
  const now = await settle(taken);
  if (taken(now)) return focusedField(now);
  const message = `A tap did not give the focus to ${elementName(element)}. Nothing was typed.`;
  throw newError.NO_FIELD(message, 'Something may cover it. Look at the screen again.');
}

const looksAlike = (a: Element, b: Element): boolean => a.id === b.id && a.label === b.label;

export async function erase(
  field: Element | undefined,
  { device, secrets, signal }: ExecutionContext,
): Promise<void> {
  const shown = await abortable(
    secrets.reveal(field?.value ?? '').catch(() => field?.value ?? ''),
    signal,
  );
  const length =
    !field || shown === PART_OF_A_SECRET || (isPassword(field) && shown === '')
      ? MAX_UNSEEN_TEXT_LENGTH
      : shown.length;
  // END reaches only the end of the cursor's line, so what follows is deleted forwards.
  const keys = ['BACKSPACE', 'FORWARD_DELETE'].flatMap((key) => Array<Key>(length).fill(key));
  if (length > 0)
    await (device.input.clearField?.(signal) ?? device.input.pressKeys(['END', ...keys], signal));
}

/** The field that was typed into, unless the app has moved on, as a code entry does after each digit. */
export function sameField(field: Element | undefined, after: Screen): Element | undefined {
  const now = focusedField(after);
  if (!field || now?.id !== field.id) return undefined;
  return field.id !== '' || now.node === field.node || overlaps(now.bounds, field.bounds) ? now : undefined;
}

export const isPassword = ({ state }: Element): boolean => state.includes('password');
