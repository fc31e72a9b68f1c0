import { chordOf, type Key } from '#shared/actions/keys';
import { newError } from '#shared/errors';
import type { Screen } from '#shared/screen/model';
import type { ActionResult, ExecutionContext } from './executor';

export async function pressKey(
  written: string | number,
  { device, signal }: ExecutionContext,
  times = 1,
): Promise<ActionResult> {
  const { held = [], key = 0 } = chordOf(written) ?? {};
  if (held.length === 0) await device.input.pressKeys(Array<Key>(times).fill(key), signal);
  else for (let presses = 0; presses < times; presses++) await device.input.pressChord({ held, key }, signal);
  return {};
}

export async function hideKeyboard(
  context: ExecutionContext,
): Promise<Required<Pick<ActionResult, 'ready' | 'confirm'>>> {
  const hidden = ({ keyboard }: Screen): boolean => keyboard.length === 0;
  // With no keyboard up, Back would leave the page.
  if (hidden(context.screen)) return { ready: () => true, confirm: () => 'The keyboard was not shown.' };
  await (context.device.input.hideKeyboard?.(context.screen, context.signal) ?? pressKey('back', context));
  return {
    ready: hidden,
    confirm: (after) => {
      if (hidden(after)) return 'The keyboard is hidden.';
      throw newError.KEYBOARD_STUCK(
        'The keyboard did not close.',
        'Press Enter if the form may be sent, or scroll until the keyboard does not cover the target.',
      );
    },
  };
}
