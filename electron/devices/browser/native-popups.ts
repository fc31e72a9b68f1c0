import type { Dialog } from 'playwright-core';
import { z } from 'zod';
import type { Key } from '#shared/actions/keys';
import { newError, type TapwardenError } from '#shared/errors';
import { type Bounds, holds, type Point } from '#shared/geometry';
import { plainNode, type UiNode } from '#shared/screen/model';

interface Choice {
  label: string;
  take: () => Promise<unknown>;
}

/** What the browser draws itself, and so is in neither the page's tree nor its screenshot. It is shown as elements. */
export interface NativePopup {
  kind: 'dialog' | 'list';
  message: string;
  /** The text in a prompt. */
  text?: string;
  /** For a dialog, Enter takes the first. */
  choices: Choice[];
  dismiss: () => Promise<unknown>;
}

const [TOP, ROW, ROWS] = [140, 28, 20];
const optionsSchema = z.array(z.object({ label: z.string(), position: z.int() }));

export const covered = (): TapwardenError =>
  newError.TARGET_COVERED('A dialog or a list covers the page.', 'Tap one of its choices first.');

export function dialogPopup(dialog: Omit<Dialog, 'page'>): NativePopup {
  const type = dialog.type();
  const dismiss = (): Promise<void> => dialog.dismiss();
  const popup: NativePopup = {
    kind: 'dialog',
    message: type === 'beforeunload' ? 'Leave the page? Changes may not be saved.' : dialog.message(),
    text: type === 'prompt' ? dialog.defaultValue() : undefined,
    choices: [
      { label: 'OK', take: () => dialog.accept(popup.text) },
      ...(type === 'alert' ? [] : [{ label: 'Cancel', take: dismiss }]),
    ],
    dismiss,
  };
  return popup;
}

/** The options of the drop-down list at a point, if it or its label is there. */
export async function listPopup(
  evaluate: (expression: string) => Promise<unknown>,
  { x, y }: Point,
): Promise<NativePopup | undefined> {
  const held = "window[Symbol.for('tapwarden.list')]";
  const options = await evaluate(`((hit) => {
    const list = (hit?.closest('a, button, input, select') ?? hit?.closest('label')?.control)?.closest('select:enabled:not([multiple], [size])');
    if (!list) return null;
    (${held} = list).focus();
    return [...list.options].filter((option) => option.matches(':enabled') && !option.hidden)
      .map(({ label, index }) => ({ label, position: index }));
  })(document.elementFromPoint(${x}, ${y}))`);
  if (!options) return undefined;
  const choose = (position: number): Promise<unknown> =>
    evaluate(`((list) => {
      list.selectedIndex = ${position};
      for (const name of ['input', 'change']) list.dispatchEvent(new Event(name, { bubbles: true }));
    })(${held})`);
  return {
    kind: 'list',
    message: 'Choose one',
    choices: optionsSchema
      .parse(options)
      .map(({ label, position }) => ({ label, take: () => choose(position) })),
    dismiss: () => Promise.resolve(),
  };
}

function placeOf(position: number, { choices }: NativePopup, screen: Bounds): Bounds {
  const width = Math.min(320, Math.floor(screen[2] / Math.ceil(choices.length / ROWS)));
  const [left, top] = [Math.floor(position / ROWS) * width, TOP + (position % ROWS) * ROW];
  return [left, top, left + width, top + ROW];
}

export const choiceAt = (point: Point, popup: NativePopup, screen: Bounds): Choice | undefined =>
  popup.choices.find((_, position) => holds(placeOf(position, popup, screen), point));

export function nodesOfPopup(popup: NativePopup, app: string, screen: Bounds): UiNode[] {
  const node = (className: string, text: string, bounds: Bounds, flags: UiNode['flags'] = []): UiNode =>
    plainNode({ parent: className === 'Dialog' ? null : 0, className, app, text, bounds, flags });
  const { message, text, choices } = popup;
  return [
    node('Dialog', '', screen),
    node('StaticText', message, [0, 0, 640, TOP - 50]),
    ...(text === undefined
      ? []
      : [node('Textbox', text, [0, TOP - 40, 320, TOP - 10], ['editable', 'focused'])]),
    ...choices.map(({ label }, position) =>
      node('Button', label, placeOf(position, popup, screen), ['clickable']),
    ),
  ];
}

/** `close` takes the pop-up away, and gives it that answer. */
export async function pressOnPopup(
  key: Key,
  popup: NativePopup,
  close: (answer: () => Promise<unknown>) => Promise<void>,
): Promise<void> {
  if (key === 'ESCAPE' || key === 'BACK') await close(popup.dismiss);
  else if (key === 'ENTER' && popup.kind === 'dialog') await close(popup.choices[0]?.take ?? popup.dismiss);
  else if (key === 'BACKSPACE') popup.text &&= popup.text.slice(0, -1);
}
