import { abortable } from '../../shared/abort';
import { TapwardenError } from '../../shared/errors';
import { overlaps } from '../../shared/geometry';
import { focusedField } from '../../shared/screen/find';
import { type Element, keyboardCovers, type Screen } from '../../shared/screen/model';
import { elementName } from '../../shared/screen/text';
import { touchPoint } from '../../shared/screen/touch-point';
import { quoted } from '../../shared/words';
import type { ExecutionContext, Executor } from './executor';
import { placeOf } from './gestures';

const [MOVE_END, DELETE, FORWARD_DELETE] = [123, 67, 112];
// Some versions of Android do not tell how long a password is.
const LONGEST_UNSEEN_TEXT = 64;

export const type: Executor<'type'> = async (action, context) => {
  const { device, secrets, signal } = context;
  const text = (await abortable(secrets.reveal(action.text), signal)).replace(/\r\n?/g, '\n');
  // Screens arrive with their secrets concealed, so the field is compared with the text in that form too.
  const shown = secrets.concealer()(text);
  const { type: send, keyboard } = await device.typistFor(text, shown !== text, signal);
  const field = await focus(context);
  try {
    if (keyboard) await keyboard.borrow(signal).then(() => reconnect(context));
    if (action.clear) await erase(field, context);
    else if (field?.value) await device.pressKeys([MOVE_END], signal);
    await send(text, signal);
  } finally {
    // After Stop the keyboard is put back all the same, but nobody waits for it.
    if (keyboard) await abortable(keyboard.restore(), signal);
  }

  const arrived = (after: Screen): boolean => {
    const now = sameField(field, after);
    if (!now?.value) return !now || isMasked(now);
    if (isMasked(now)) return now.value.length >= text.length;
    const changed = action.clear === true || now.value !== field?.value;
    const [held, typed] = [essence(now.value), essence(shown)];
    if (typed === '') return changed && now.value.includes(shown);
    return changed && (action.clear ? held === typed : held.includes(typed));
  };
  return {
    ready: arrived,
    confirm: (after) => {
      const now = sameField(field, after);
      if (!now || (isMasked(now) && !now.value)) return 'Typed. The field could not be read back.';
      // Part of a secret would not be recognised and concealed.
      const secret = isMasked(now) || shown !== text;
      const content = secret ? undefined : quoted(now.value ?? '');
      if (arrived(after)) return content ? `The field now holds ${content}.` : 'The field took the text.';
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

/** Gives the target the focus, and returns the field that has it then, if the tree shows one. */
async function focus(context: ExecutionContext): Promise<Element | undefined> {
  const { device, signal, target, screen, settle, uncover } = context;
  const { element } = target;
  if (!element || element.state.includes('focused')) return element;
  const scene = await uncover(placeOf);
  await device.tap(placeOf(scene), signal);

  // A search box may hand over to a field on another page, so any newly focused field will do.
  const before = focusedField(screen);
  const taken = (now: Screen): boolean => {
    const field = focusedField(now);
    if (!field) return now.keyboard.length > 0 && !before;
    if (!before || now.window !== screen.window) return true;
    // A place in the tree shifts as the keyboard comes and goes, so it decides only between look-alikes.
    return looksAlike(before, element) ? field.node !== before.node : !looksAlike(before, field);
  };
  const now = await settle(taken);
  if (taken(now)) return focusedField(now);
  const message = `A tap did not give the focus to ${elementName(element)}. Nothing was typed.`;
  throw new TapwardenError('NO_FIELD', message, 'Something may cover it. Look at the screen again.');
}

const looksAlike = (a: Element, b: Element): boolean => a.id === b.id && a.label === b.label;

/** Touches the focused field again, wherever the change of keyboard has left it. */
async function reconnect({ device, signal, settle }: ExecutionContext): Promise<void> {
  const screen = await settle();
  const field = focusedField(screen);
  const point = field && touchPoint(field, screen);
  if (!point || keyboardCovers(screen, point)) return;
  await device.tap(point, signal);
  await settle();
}

async function erase(
  field: Element | undefined,
  { device, secrets, signal }: ExecutionContext,
): Promise<void> {
  const shown = await abortable(
    secrets.reveal(field?.value ?? '').catch(() => field?.value ?? ''),
    signal,
  );
  const length = !field || (isMasked(field) && shown === '') ? LONGEST_UNSEEN_TEXT : shown.length;
  // MOVE_END reaches only the end of the cursor's line, so what follows is deleted forwards.
  const keys = [DELETE, FORWARD_DELETE].flatMap((key) => Array<number>(length).fill(key));
  if (length > 0) await device.pressKeys([MOVE_END, ...keys], signal);
}

/** The field that was typed into, unless the app has moved on, as a code entry does after each digit. */
function sameField(field: Element | undefined, after: Screen): Element | undefined {
  const now = focusedField(after);
  if (!field || now?.id !== field.id) return undefined;
  return field.id !== '' || now.node === field.node || overlaps(now.bounds, field.bounds) ? now : undefined;
}

const isMasked = ({ state }: Element): boolean => state.includes('password');

/** Letters and digits alone, because fields add spaces, brackets and capitals of their own. */
const essence = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
