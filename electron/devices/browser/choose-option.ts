import { z } from 'zod';
import { newError } from '#shared/errors';
import { quoted } from '#shared/text';

const MAX_LISTED = 30;

/** Runs in the page, on a drop-down list or on an option of a list. */
export const CHOOSE_OPTION = String.raw`function (wanted) {
  const list = this.closest?.('select');
  if (!list) return {};
  const plain = (text) => text.replace(/\s+/g, ' ').trim();
  const usable = [...list.options].filter((option) => option.matches(':enabled') && !option.hidden);
  const found = usable.find(({ label }) => plain(label) === plain(wanted)) ??
    usable.find(({ label }) => plain(label).toLowerCase() === plain(wanted).toLowerCase());
  if (!found) return { options: usable.map(({ label }) => plain(label)) };
  list.focus();
  found.selected = true;
  for (const name of ['input', 'change']) list.dispatchEvent(new Event(name, { bubbles: true }));
  return { isChosen: true };
}`;

const answerSchema = z.object({ isChosen: z.boolean().optional(), options: z.array(z.string()).optional() });

/** No answer means that choosing has opened a dialog. */
export function requireChosen(answer: unknown, option: string): void {
  const { isChosen, options } = answerSchema.parse(answer ?? { isChosen: true });
  if (isChosen) return;
  throw options
    ? newError.TARGET_NOT_FOUND(
        `The list has no option ${quoted(option)} that can be chosen.`,
        `It has ${options.slice(0, MAX_LISTED).map(quoted).join(', ')}${options.length > MAX_LISTED ? ' and more' : ''}.`,
      )
    : newError.TARGET_NOT_FOUND(
        "That is not the browser's own drop-down list.",
        'Tap it, and then tap the option.',
      );
}
