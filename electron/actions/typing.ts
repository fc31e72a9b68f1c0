import { abortable, sleep } from '#shared/abort';
import type { ActionOf } from '#shared/actions/catalogue';
import type { Key } from '#shared/actions/keys';
import { type ErrorCode, newError, TapwardenError } from '#shared/errors';
import { focusedField } from '#shared/screen/find';
import { type Element, keyboardCovers, readable, type Screen } from '#shared/screen/model';
import { originalOf } from '#shared/screen/originals';
import { touchPoint } from '#shared/screen/touch-point';
import { slices } from '#shared/streams';
import { quoted } from '#shared/text';
import type { TextInput } from '../devices/device';
import { PART_OF_A_SECRET } from '../storage/secrets';
import type { ExecutionContext, Executor } from './executor';
import { erase, focus, isPassword, sameField } from './fields';
import { hasArrived, holdsTyped } from './typed-text';

const MAX_SLOW_PIECES = 40;
const BETWEEN_SLOW_PIECES_MS = 40;
const NOTHING_TYPED: ErrorCode[] = ['TEXT_UNSUPPORTED', 'CLIPBOARD_UNAVAILABLE'];

export const type: Executor<'type'> = async (action, context) => {
  const { device, secrets, signal, settle } = context;
  const text = (await abortable(secrets.revealToType(action.text), signal)).replace(/\r\n?/g, '\n');
  // Screens arrive with their secrets masked, so the field is compared with the text in that form too.
  const shown = secrets.mask(text);
  const first = await device.textInputFor(text, shown !== text, signal);
  const field = await focus(context);
  const typed = { text, shown, before: field, replaces: action.clear === true };
  const arrived = (after: Screen): boolean => {
    const now = sameField(field, after);
    if (hasArrived(typed, now, after) !== false) return true;
    // The text may have completed a secret, or a part of one, which the screen then masks.
    const node = after.nodes[now?.node ?? -1];
    const real = node && originalOf(node);
    const was = context.screen.nodes[field?.node ?? -1];
    return (
      real !== undefined &&
      real !== node &&
      real.text !== (was && originalOf(was).text) &&
      holdsTyped(real.text, text, { alone: typed.replaces })
    );
  };

  let isPrepared = false;
  const { settled, textInput } = await withTextInput(first, context, async (chosen) => {
    if (action.clear && !isPrepared) await erase(field, context);
    else if (!action.clear) await moveToEnd(action, field, context);
    isPrepared = true;
    await chosen.type(text, signal);
    const after = await settle(arrived);
    const earlier = action.clear ? '' : (field?.value ?? '');
    if (
      arrived(after) ||
      chosen.isWhole ||
      !(await takeBack(earlier, sameField(field, after), text, context))
    )
      return { settled: after, textInput: chosen };
    await typeSlowly(chosen, text, signal);
    return { settled: await settle(arrived), textInput: chosen };
  });

  return {
    // Restoring the keyboard changes the screen.
    settled: textInput.borrowKeyboard ? undefined : settled,
    confirm: (after) => {
      const now = sameField(field, after);
      if (!now || hasArrived(typed, now, after) === undefined)
        return 'Typed. The field could not be read back.';
      // Part of a secret would not be recognised and masked.
      const secret = isPassword(now) || shown !== text;
      const content = secret ? undefined : quoted(now.value ?? '');
      if (arrived(after))
        return content
          ? `The field now contains ${content}.`
          : 'The field now contains all of the text, which is not shown.';
      throw newError.TEXT_NOT_TYPED(
        `The field ${content ? `contains ${content}, which is not` : 'does not contain'} what was typed.`,
        'It may limit or reformat its input. Clear it and try again.',
      );
    },
  };
};

/** Runs `work` with the first text input method that can type, and restores what each method changed. */
export async function withTextInput<T>(
  textInput: TextInput,
  context: ExecutionContext,
  work: (textInput: TextInput) => Promise<T>,
): Promise<T> {
  const { signal } = context;
  try {
    await textInput.borrowKeyboard?.(signal).then(() => reconnect(context));
    return await work(textInput);
  } catch (error) {
    const typedNothing = error instanceof TapwardenError && NOTHING_TYPED.includes(error.code);
    if (!typedNothing || !textInput.next) throw error;
  } finally {
    // After Stop the keyboard and clipboard are still restored, but without waiting.
    if (textInput.restore) await abortable(textInput.restore(), signal);
  }
  return withTextInput(textInput.next, context, work);
}

export const clear: Executor<'clear'> = async (_, context) => {
  const field = await focus(context);
  await erase(field, context);
  return {
    confirm: (after) => {
      const now = sameField(field, after);
      if (!now) return 'Cleared. The field could not be read back.';
      if (!now.value) return 'The field is empty.';
      const shows = isPassword(now) ? 'text' : quoted(now.value);
      // Older dumps have no hint attribute, and give the hint as the text of an empty field.
      if (!after.nodes[now.node]?.hint) return `The field shows ${shows}, which may be its hint.`;
      throw newError.TEXT_NOT_TYPED(`The field still contains ${shows}.`, 'It may be read-only.');
    },
  };
};

/** Text for a named field is appended. Otherwise the cursor and the selection stay as they are. */
export async function moveToEnd(
  { index, id, x }: Omit<ActionOf<'paste'>, 'action'>,
  field: Element | undefined,
  { device, signal }: ExecutionContext,
): Promise<void> {
  if (field?.value && (index ?? id ?? x) !== undefined) await device.input.pressKeys(['END'], signal);
}

/** Removes the part of the text that did arrive. False if that cannot be done without touching what was there. */
async function takeBack(
  earlier: string,
  now: Element | undefined,
  text: string,
  context: ExecutionContext,
): Promise<boolean> {
  const added = now?.value?.startsWith(earlier) ? now.value.slice(earlier.length) : '';
  // If nothing shows, the app may have taken the text and emptied the field.
  if (added === '' || (added !== PART_OF_A_SECRET && essence(added).length >= essence(text).length))
    return false;
  // A field with a length limit keeps the beginning, and would do so again.
  if (text.startsWith(added)) return false;
  if (earlier === '') await erase(now, context);
  // A field that adds separators may delete more than one character a key.
  else if (added.split('').some((character) => !text.includes(character))) return false;
  else await context.device.input.pressKeys(Array<Key>(added.length).fill('BACKSPACE'), context.signal);
  return true;
}

/** Fields that reformat as they go drop keys that come too fast. */
async function typeSlowly({ type: send }: TextInput, text: string, signal: AbortSignal): Promise<void> {
  for (const piece of slices(text, Math.ceil(text.length / MAX_SLOW_PIECES))) {
    await sleep(BETWEEN_SLOW_PIECES_MS, signal);
    await send(piece, signal);
  }
}

/** Touches the focused field again, wherever the change of keyboard has left it. */
async function reconnect({ device, signal, settle, screen: before }: ExecutionContext): Promise<void> {
  const screen = await settle();
  // Without the touch the text would be lost, and the failure would seem to be the field's.
  if (!before.unreadable) readable(screen);
  const field = focusedField(screen);
  const point = field && touchPoint(field, screen);
  if (!point || keyboardCovers(screen, point)) return;
  await device.input.tap(point, signal);
  await settle();
}

/** Letters and digits alone, because fields add spaces, brackets and capitals of their own. */
const essence = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
