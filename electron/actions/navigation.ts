import { keyCodeOf } from '../../shared/actions/keys';
import { TapwardenError } from '../../shared/errors';
import type { Screen } from '../../shared/screen/model';
import { quoted } from '../../shared/words';
import type { Effect, ExecutionContext, Executor } from './executor';

export async function pressKey(key: string | number, { device, signal }: ExecutionContext): Promise<Effect> {
  await device.pressKeys([keyCodeOf(key) ?? 0], signal);
  return {};
}

export async function hideKeyboard(context: ExecutionContext): Promise<Required<Omit<Effect, 'path'>>> {
  const hidden = ({ keyboard }: Screen): boolean => keyboard.length === 0;
  // With no keyboard up, Back would leave the page.
  if (hidden(context.screen)) return { ready: () => true, confirm: () => 'The keyboard was not shown.' };
  await pressKey('back', context);
  return {
    ready: hidden,
    confirm: (after) => {
      if (hidden(after)) return 'The keyboard is hidden.';
      throw new TapwardenError(
        'KEYBOARD_STUCK',
        'The keyboard would not hide.',
        'Scroll the target clear of it.',
      );
    },
  };
}

export const launch: Executor<'launch'> = async (action, { device, signal }) => {
  const [name = '', inlineActivity] = action.package.split('/');
  const apps = await device.findApps(name, signal);
  const [app] = apps;
  if (app === undefined) {
    const next = 'Give its package name, or tap its icon on the home screen.';
    throw new TapwardenError('APP_NOT_FOUND', `No installed package matches ${quoted(name)}.`, next);
  }
  if (apps.length > 1) {
    const message = `${quoted(name)} could be ${apps.join(' or ')}.`;
    throw new TapwardenError('TARGET_AMBIGUOUS', message, 'Give the whole package name.');
  }
  await device.launch(app, { activity: action.activity ?? inlineActivity, fresh: action.fresh }, signal);
  return {
    ready: (after) => after.app === app,
    // A permission prompt or a sign-in page of another package is a normal way for an app to open.
    confirm: (after) =>
      after.app === app
        ? `${app} is in front.`
        : `${app} was started, but ${after.app || 'no app'} is in front.`,
  };
};
