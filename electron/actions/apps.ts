import type { ActionOf } from '../../shared/actions/catalogue';
import type { appActions } from '../../shared/actions/app-actions';
import type { Effect, ExecutionContext, Executor } from './executor';

const saying = (sentence: string): Effect => ({ confirm: () => sentence });

async function launch(
  action: Omit<ActionOf<'launch'>, 'action'>,
  context: ExecutionContext,
): Promise<Effect> {
  const [, inlineActivity] = action.package.split('/');
  const { app = action.package } = context.target;
  await context.device.apps.launch(
    app,
    { activity: action.activity ?? inlineActivity, fresh: action.fresh },
    context.signal,
  );
  return {
    ready: (after) => after.app === app,
    // A permission prompt or a sign-in page of another package is a normal way for an app to open.
    confirm: (after) =>
      after.app === app
        ? `${app} is in front.`
        : `${app} was started, but ${after.app || 'no app'} is in front.`,
  };
}

export const appExecutors: { [Name in keyof typeof appActions]: Executor<Name> } = {
  launch,
  switch_app: launch,
  stop_app: async (action, context) => {
    const { app = action.package } = context.target;
    await context.device.apps.stop(app, context.signal);
    return {
      ready: (after) => after.app !== app,
      confirm: (after) =>
        after.app === app ? `${app} was told to stop, and is in front again.` : `${app} is stopped.`,
    };
  },
  clear_app_data: async (action, context) => {
    const { app = action.package } = context.target;
    await context.device.apps.clearData(app, context.signal);
    return saying(`The data of ${app} is erased.`);
  },
  open_url: ({ url }, { device, signal }) => device.apps.openUrl(url, signal).then(() => ({})),
  open_settings: ({ setting = 'main' }, { device, signal }) =>
    device.apps.openSettings(setting, signal).then(() => ({})),
  list_apps: async ({ system = false }, { device, signal }) => {
    const apps = await device.apps.list(system, signal);
    const text = apps.map((app) => `${app.package}${app.label ? `\t${app.label}` : ''}\n`).join('');
    return { output: { text, data: { apps } } };
  },
  install: async ({ path, reinstall, grant_permissions }, { device, signal, hostPath }) => {
    await device.apps.install(
      await hostPath(path),
      { reinstall, grantPermissions: grant_permissions },
      signal,
    );
    return saying('Installed.');
  },
  uninstall: (action, { device, signal }) =>
    device.apps.uninstall(action.package, signal).then(() => saying('Uninstalled.')),
};
