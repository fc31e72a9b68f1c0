import { extrasOf } from '#shared/actions/app-actions';
import type { ActionOf } from '#shared/actions/catalogue';
import { newError } from '#shared/errors';
import { deviceLocked, readable, type Screen } from '#shared/screen/model';
import { count } from '#shared/text';
import { requireFeature } from '../devices/device';
import { type ActionResult, type ExecutionContext, type Executors, resultMessage } from './executor';

async function launch(
  action: Omit<ActionOf<'launch'>, 'action'>,
  context: ExecutionContext,
): Promise<ActionResult> {
  const [, inlineActivity] = action.package.split('/');
  const { app = action.package } = context.target;
  const apps = requireFeature(context.device, 'apps');
  await apps.launch(
    app,
    {
      activity: action.activity ?? inlineActivity,
      fresh: action.fresh,
      extras: extrasOf(action.extras ?? '{}'),
    },
    context.signal,
  );
  return {
    ready: (after) => after.app === app || after.locked === true,
    confirm: async (after) => {
      unlessLocked(after);
      if (after.app === app) return `${app} is in front.`;
      // A permission prompt or a sign-in page of another package is a normal way for an app to open.
      if (await apps.hasOpened(app, after.app, context.signal))
        return `${app} was started, and has opened a window of ${after.app}.`;
      throw newError.LAUNCH_FAILED(
        `${app} was started, but ${readable(after).app || 'no app'} is in front.`,
        'It may have closed at once, or something may cover it. Look at the screen.',
      );
    },
  };
}

/** Android opens a page behind the lock screen, where nobody sees it. */
function unlessLocked({ locked }: Screen): undefined {
  if (locked) throw deviceLocked();
}

export const appExecutors = {
  launch,
  switch_app: launch,
  stop_app: async (action, { device, target: { app = action.package }, signal }) => {
    await requireFeature(device, 'apps').stop(app, signal);
    return {
      ready: (after) => after.app !== app,
      confirm: (after) =>
        after.app === app ? `${app} was stopped, but is in front again.` : `${app} is stopped.`,
    };
  },
  clear_app_data: async (action, { device, target: { app = action.package }, signal }) => {
    await requireFeature(device, 'apps').clearData(app, signal);
    return resultMessage(`The data of ${app} is erased.`);
  },
  kill_app: async (action, { device, target: { app = action.package }, signal }) => {
    await requireFeature(device, 'apps').kill(app, signal);
    return {
      confirm: (after) =>
        after.app === app ? `${app} is in front, so Android does not end its process.` : 'Ended.',
    };
  },
  set_permission: async (action, { device, target: { app = action.package }, signal }) => {
    const changed = await requireFeature(device, 'permissions').set(
      app,
      action.permission,
      !action.revoke,
      signal,
    );
    return resultMessage(`Changed ${count(changed, 'permission')}.`);
  },
  clear_keychain: (_, { device, signal }) =>
    requireFeature(device, 'keychain')
      .clear(signal)
      .then(() => resultMessage('The keychain is empty.')),
  open_url: (action, { device, signal }) =>
    requireFeature(device, 'links')
      .open(action.url, { app: action.package, fresh: action.fresh }, signal)
      .then(() => ({ confirm: unlessLocked })),
  open_settings: ({ setting = 'main' }, { device, signal }) =>
    requireFeature(device, 'apps')
      .openSettings(setting, signal)
      .then(() => ({ confirm: unlessLocked })),
  list_apps: async ({ system = false }, { device, signal }) => {
    const apps = await requireFeature(device, 'apps').list(system, signal);
    const text = apps.map((app) => `${app.package}${app.label ? `\t${app.label}` : ''}\n`).join('');
    return { output: { text, data: { apps } } };
  },
  install: async ({ path, reinstall, grant_permissions }, { device, signal, hostPath }) => {
    await requireFeature(device, 'apps').install(
      [await hostPath(path)],
      { reinstall, grantPermissions: grant_permissions },
      signal,
    );
    return resultMessage('Installed.');
  },
  uninstall: (action, { device, signal }) =>
    requireFeature(device, 'apps')
      .uninstall(action.package, signal)
      .then(() => resultMessage('Uninstalled.')),
} satisfies Partial<Executors>;
