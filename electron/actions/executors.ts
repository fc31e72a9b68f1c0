import { pause } from '../../shared/abort';
import type { DeviceAction } from '../../shared/actions/catalogue';
import type { Effect, ExecutionContext, Executor } from './executor';
import { longPress, scroll, swipe, tap } from './gestures';
import { hideKeyboard, launch, pressKey } from './navigation';
import { clear, type } from './typing';

type Name = DeviceAction['action'];

const executors: { [Key in Name]: Executor<Key> } = {
  tap,
  long_press: longPress,
  swipe,
  scroll,
  type,
  clear,
  launch,
  enter: (_, context) => pressKey('enter', context),
  back: (_, context) => pressKey('back', context),
  home: (_, context) => pressKey('home', context),
  press: ({ key }, context) => pressKey(key, context),
  hide_keyboard: (_, context) => hideKeyboard(context),
  wait: async ({ duration_ms = 2000 }, { signal }) => {
    await pause(duration_ms, signal);
    return {};
  },
};

export function execute(action: DeviceAction, context: ExecutionContext): Promise<Effect> {
  return (executors[action.action] as Executor<Name>)(action, context);
}
