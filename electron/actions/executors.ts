import { sleep } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import { requireFeature } from '../devices/device';
import { appExecutors } from './apps';
import { frames, recordScreen, screenshot } from './captures';
import { clipboardGet, clipboardSet, copyVisibleText, paste, selectAll } from './clipboard';
import { composite } from './composite';
import { deviceExecutors } from './device-commands';
import { deviceSettingExecutors } from './device-settings';
import { rotate, unlock, wake } from './display';
import type { ActionResult, ExecutionContext, Executor } from './executor';
import { doubleTap, drag, longPress, rightClick, scroll, swipe, tap } from './gestures';
import { hideKeyboard, pressKey } from './navigation';
import type { ConcreteAction } from './prepare';
import { composeEmail, findAndTap, readScreen, waitForContent } from './skills';
import { clear, type } from './typing';

type Name = ConcreteAction['action'];

const executors: { [Key in Name]: Executor<Key> } = {
  tap,
  right_click: rightClick,
  long_press: longPress,
  composite,
  swipe,
  scroll,
  type,
  clear,
  select_all: selectAll,
  paste,
  clipboard_get: clipboardGet,
  clipboard_set: clipboardSet,
  copy_visible_text: copyVisibleText,
  wake,
  unlock,
  rotate,
  screenshot,
  record_screen: recordScreen,
  frames,
  double_tap: doubleTap,
  drag,
  ...appExecutors,
  ...deviceExecutors,
  ...deviceSettingExecutors,
  read_screen: readScreen,
  find_and_tap: findAndTap,
  wait_for_content: waitForContent,
  submit_message: (_, context) => tap({ action: 'tap' }, context),
  compose_email: composeEmail,
  // The planner keeps what it is told to remember.
  remember: () => Promise.resolve({ confirm: () => 'Noted.' }),
  recents: (_, context) => pressKey('recents', context),
  notifications: (_, { device, signal }) =>
    requireFeature(device, 'display')
      .openNotifications(signal)
      .then(() => ({})),
  enter: (_, context) => pressKey('enter', context),
  back: (_, context) => pressKey('back', context),
  home: (_, context) => pressKey('home', context),
  press: ({ key, times }, context) => pressKey(key, context, times),
  hide_keyboard: (_, context) => hideKeyboard(context),
  wait: async ({ duration_ms = 2000 }, { signal }) => {
    await sleep(duration_ms, signal);
    return {};
  },
};

export async function execute(action: ConcreteAction, context: ExecutionContext): Promise<ActionResult> {
  const { device } = context;
  try {
    device.confirmInput?.();
  } catch {
    // That error belongs to an earlier action, which has already ended.
  }
  try {
    return await (executors[action.action] as Executor<Name>)(action, context);
  } catch (error) {
    // If the tap never reached the field, the missing focus is not the app's error.
    if (TapwardenError.from(error).kind === 'refused') device.confirmInput?.();
    throw error;
  }
}
