import { abortable } from '#shared/abort';
import { newError } from '#shared/errors';
import { type Screen, turnsFor } from '#shared/screen/model';
import { requireFeature } from '../devices/device';
import { type Executors, resultMessage } from './executor';
import { pressKey } from './navigation';

export const displayExecutors = {
  wake: async (_, { device, signal }) => {
    const display = requireFeature(device, 'display');
    await display.wake(signal);
    const locked = await display.isLocked(signal);
    return resultMessage(`The screen is on${locked ? ', and locked' : ''}.`);
  },

  /** Nothing is typed unless the lock is still up, or the PIN would land in an app. */
  unlock: async ({ pin }, context) => {
    const { device, secrets, signal, settle } = context;
    const display = requireFeature(device, 'display');
    if (!(await display.isLocked(signal))) return resultMessage('The screen was not locked.');
    const code = pin && (await abortable(secrets.reveal(pin), signal));
    if (code && /[^ -~]/.test(code)) {
      throw newError.TEXT_UNSUPPORTED(
        'Only a PIN or password in ASCII can be typed.',
        'Unlock the phone manually.',
      );
    }
    // Some phones accept a PIN at its last digit, and others want Enter.
    const moves = [
      () => display.dismissLock(signal),
      ...(code
        ? [() => device.input.typeKeys(code, signal), () => pressKey('enter', context), () => settle()]
        : []),
    ];
    for (const move of moves) {
      await move();
      await settle();
      if (!(await display.isLocked(signal))) return resultMessage('The screen is unlocked.');
    }
    throw code
      ? newError.STILL_LOCKED(
          'The PIN was not accepted.',
          'Check it before you try again. Wrong attempts can lock the phone permanently.',
        )
      : newError.STILL_LOCKED(
          'The lock screen needs a PIN, a password or a pattern.',
          'Give the PIN, or unlock the phone manually.',
        );
  },

  rotate: async (action, { device, screen, signal }) => {
    const isWide = screen.width > screen.height;
    const { orientation = isWide ? 'portrait' : 'landscape' } = action;
    if (orientation === 'auto') {
      await requireFeature(device, 'display').rotate(undefined, signal);
      return resultMessage('Auto-rotate is on.');
    }
    const turns = turnsFor(orientation, screen);
    await requireFeature(device, 'display').rotate(turns, signal);
    const turned = ({ rotation }: Screen): boolean => rotation === turns;
    return {
      ready: turned,
      confirm: (after) => {
        if (turned(after)) return `The screen is ${after.width}x${after.height}, and auto-rotate is off.`;
        throw newError.NOT_ROTATED(
          `${after.app} keeps its own orientation.`,
          'Other apps will rotate. Rotate to auto to undo that.',
        );
      },
    };
  },
} satisfies Partial<Executors>;
