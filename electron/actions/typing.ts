import { abortable, pause } from '../../shared/abort';
import type { ActionOf } from '../../shared/actions/catalogue';
import { TapwardenError } from '../../shared/errors';
import { focusedField } from '../../shared/screen/find';
import { type Element, keyboardCovers, readable, type Screen } from '../../shared/screen/model';
import { touchPoint } from '../../shared/screen/touch-point';
import { quoted } from '../../shared/words';
import type { Typist } from '../devices/device';
import { PART_OF_A_SECRET } from '../home/secrets';
import type { ExecutionContext, Executor } from './executor';
import { DELETE, erase, focus, isMasked, MOVE_END, sameField } from './fields';

const MOST_SLOW_PIECES = 40;
const BETWEEN_SLOW_PIECES_MS = 40;

export const type: Executor<'type'> = async (action, context) => {
  const { device, secrets, signal, settle } = context;
  const text = (await abortable(secrets.revealToType(action.text), signal)).replace(/\r\n?/g, '\n');
  // Screens arrive with their secrets concealed, so the field is compared with the text in that form too.
  const shown = secrets.concealer()(text);
  const typist = await device.typistFor(text, shown !== text, signal);
  const field = await focus(context);

  const arrived = (after: Screen): boolean => {
    const now = sameField(field, after);
    if (!now?.value) return !now || isMasked(now);
    if (isMasked(now)) return now.value.includes(shown) || now.value.length >= text.length;
    const changed = action.clear === true || now.value !== field?.value;
    const [held, typed] = [essence(now.value), essence(shown)];
    if (typed === '') return changed && now.value.includes(shown);
    return changed && (action.clear ? held === typed : held.includes(typed));
  };

  let settled: Screen;
  try {
    if (typist.borrowKeyboard) await typist.borrowKeyboard(signal).then(() => reconnect(context));
    if (action.clear) await erase(field, context);
    else await moveToEnd(action, field, context);
    await typist.type(text, signal);
    settled = await settle(arrived);
    const lostKeys = !arrived(settled) && !typist.restore;
    if (
      lostKeys &&
      (await takeBack(action.clear ? '' : (field?.value ?? ''), sameField(field, settled), text, context))
    ) {
      await typeSlowly(typist, text, signal);
      settled = await settle(arrived);
    }
  } finally {
    // After Stop things are put back all the same, but nobody waits for it.
    if (typist.restore) await abortable(typist.restore(), signal);
  }

  return {
    // Giving a keyboard back changes the screen.
    settled: typist.borrowKeyboard ? undefined : settled,
    confirm: (after) => {
      const now = sameField(field, after);
      if (!now || (isMasked(now) && !now.value)) return 'Typed. The field could not be read back.';
      // Part of a secret would not be recognised and concealed.
      const secret = isMasked(now) || shown !== text;
      const content = secret ? undefined : quoted(now.value ?? '');
      if (arrived(after))
        return content
          ? `The field now holds ${content}.`
          : 'The field now holds all of the text, which is not shown.';
      throw new TapwardenError(
        'TEXT_NOT_TYPED',
        `The field ${content ? `holds ${content}, which is not` : 'does not hold'} what was typed.`,
        'It may limit or reformat its input. Clear it and try again.',
      );
    },
  };
};

export const clear: Executor<'clear'> = async (_, context) => {
  const field = await focus(context);
  await erase(field, context);
  return {
    confirm: (after) => {
      const now = sameField(field, after);
      if (!now) return 'Cleared. The field could not be read back.';
      if (!now.value) return 'The field is empty.';
      const shows = isMasked(now) ? 'text' : quoted(now.value);
      // Older dumps have no hint attribute, and give the hint as the text of an empty field.
      if (!after.nodes[now.node]?.hint) return `The field shows ${shows}, which may be its hint.`;
      throw new TapwardenError('TEXT_NOT_TYPED', `The field still holds ${shows}.`, 'It may be read-only.');
    },
  };
};

/** A field that is named is added to. Otherwise the cursor and the selection stay as they are. */
export async function moveToEnd(
  { index, id, x }: Omit<ActionOf<'paste'>, 'action'>,
  field: Element | undefined,
  { device, signal }: ExecutionContext,
): Promise<void> {
  if (field?.value && (index ?? id ?? x) !== undefined) await device.input.pressKeys([MOVE_END], signal);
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
  if (earlier === '') await erase(now, context);
  // A field that adds separators may delete more than one character a key.
  else if (added.split('').some((character) => !text.includes(character))) return false;
  else await context.device.input.pressKeys(Array<number>(added.length).fill(DELETE), context.signal);
  return true;
}

/** Fields that reformat as they go drop keys that come too fast. */
async function typeSlowly({ type: send }: Typist, text: string, signal: AbortSignal): Promise<void> {
  const size = Math.ceil(text.length / MOST_SLOW_PIECES);
  for (let at = 0; at < text.length; at += size) {
    await pause(BETWEEN_SLOW_PIECES_MS, signal);
    await send(text.slice(at, at + size), signal);
  }
}

/** Touches the focused field again, wherever the change of keyboard has left it. */
export async function reconnect({ device, signal, settle, screen: before }: ExecutionContext): Promise<void> {
  const screen = await settle();
  // Without the touch the text would go nowhere, and the field would be blamed.
  if (!before.unreadable) readable(screen);
  const field = focusedField(screen);
  const point = field && touchPoint(field, screen);
  if (!point || keyboardCovers(screen, point)) return;
  await device.input.tap(point, signal);
  await settle();
}

/** Letters and digits alone, because fields add spaces, brackets and capitals of their own. */
const essence = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
