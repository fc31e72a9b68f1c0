import { sleep } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import { requireFeature } from '../devices/device';
import { appExecutors } from './apps';
import { captureExecutors } from './captures';
import { clipboardExecutors } from './clipboard';
import { composite } from './composite';
import { deviceExecutors } from './device-commands';
import { deviceSettingExecutors } from './device-settings';
import { displayExecutors } from './display';
import {
  type ActionResult,
  type ExecutionContext,
  type Executor,
  type Executors,
  resultMessage,
} from './executor';
import { gestureExecutors } from './gestures';
import { hideKeyboard, pressKey } from './navigation';
import { pageFileExecutors } from './page-files';
import type { ConcreteAction } from './prepare';
import { skillExecutors } from './skills';
import { setSlider } from './sliders';
import { clear, type } from './typing';

type Name = ConcreteAction['action'];

const executors: Pick<Executors, Name> = {
  ...gestureExecutors,
  ...clipboardExecutors,
  ...displayExecutors,
  ...captureExecutors,
  ...skillExecutors,
  ...appExecutors,
  ...deviceExecutors,
  ...deviceSettingExecutors,
  ...pageFileExecutors,
  set_slider: setSlider,
  composite,
  type,
  clear,
  submit_message: (_, context) => gestureExecutors.tap({ action: 'tap' }, context),
  // The planner keeps what it is told to remember.
  remember: () => Promise.resolve(resultMessage('Noted.')),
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
