import { parseDeviceAction } from '#shared/actions/parse';
import { explain, TapwardenError } from '#shared/errors';
import { requireFeature } from '../../../devices/device';
import { type CommandContext, type CommandHandlers, CommandResult } from '../command-context';

const BROWSERS = ['com.android.chrome', 'org.mozilla.firefox'];
const GRANTING = ['allow', 'always', 'inuse', 'limited'];

const isAddress = (app: string): boolean => /^https?:\/\//i.test(app);

/** `all` goes first, so that a named permission is the exception to it. */
async function setPermissions(
  app: string,
  wanted: Record<string, string>,
  { actions }: CommandContext,
): Promise<void> {
  const { all, ...named } = wanted;
  for (const [permission, state] of Object.entries({ ...(all && { all }), ...named }))
    await actions.act({
      action: 'set_permission',
      package: app,
      permission,
      revoke: !GRANTING.includes(state),
    });
}

/** By default Maestro grants all permissions, so that no dialog appears. */
async function usualPermissions(
  app: string,
  { device, signal, session }: CommandContext,
): Promise<Record<string, string>> {
  const lacksSome =
    !session.policy.forbids('set_permission') &&
    [...(await requireFeature(device, 'permissions').of(app, signal)).values()].includes(false);
  return lacksSome ? { all: 'allow' } : {};
}

/** As in Maestro, an app that is not installed counts as stopped and erased. */
const onApp =
  (action: 'stop_app' | 'kill_app' | 'clear_app_data') =>
  async (args: { appId?: string }, { actions, device, signal, appId }: CommandContext): Promise<unknown> => {
    const app = args.appId ?? appId;
    if (isAddress(app))
      return action === 'clear_app_data'
        ? actions.act({ action: 'open_url', url: 'about:blank', fresh: true })
        : new CommandResult('skipped', 'A site cannot be stopped.');
    if ((await requireFeature(device, 'apps').find(app, signal)).length === 0)
      return new CommandResult('skipped', `${app} is not installed.`);
    return actions.act(parseDeviceAction({ action, package: app }));
  };

const clearKeychain = async (_: unknown, { actions, device }: CommandContext): Promise<unknown> =>
  device.keychain
    ? actions.act({ action: 'clear_keychain' })
    : new CommandResult('skipped', 'Only iOS has a keychain to clear.');

export const appCommands: CommandHandlers<
  'launchApp' | 'stopApp' | 'killApp' | 'clearState' | 'clearKeychain' | 'setPermissions' | 'openLink'
> = {
  launchApp: async (args, performance) => {
    const { appId: app = performance.appId, clearState, stopApp = true, permissions } = args;
    if (isAddress(app))
      return performance.actions.act(parseDeviceAction({ action: 'open_url', url: app, fresh: clearState }));
    if (args.clearKeychain) await clearKeychain(args, performance);
    if (clearState) await onApp('clear_app_data')(args, performance);
    else if (stopApp) await onApp('stop_app')(args, performance);
    await setPermissions(app, permissions ?? (await usualPermissions(app, performance)), performance).catch(
      (error: unknown) => {
        // The flow did not ask for them, so it can continue, and the app will show its prompts.
        if (permissions || !(error instanceof TapwardenError) || error.code !== 'COMMAND_REFUSED')
          throw error;
        return performance.note(`No permission was granted to ${app}. ${explain(error)}`);
      },
    );
    return performance.actions.act(
      parseDeviceAction({ action: 'launch', package: app, extras: args.arguments }),
    );
  },
  stopApp: onApp('stop_app'),
  killApp: onApp('kill_app'),
  clearState: onApp('clear_app_data'),
  clearKeychain,
  setPermissions: (args, performance) =>
    setPermissions(args.appId ?? performance.appId, args.permissions, performance),
  openLink: async ({ link, browser, autoVerify }, { actions, device, signal, appId }) => {
    const installed = browser
      ? (await requireFeature(device, 'apps').list(true, signal)).map((app) => app.package)
      : [];
    const opener =
      BROWSERS.find((app) => installed.includes(app)) ??
      (autoVerify && !browser && appId ? appId : undefined);
    await actions.act(parseDeviceAction({ action: 'open_url', url: link, package: opener }));
  },
};
