import { z } from 'zod';
import { IOS_HOME_SCREEN } from '#shared/screen/system-apps';
import type { App } from '../apps/app';
import { NIGHT_MODE } from '../state';
import { STATUS_BAR } from '../ui/view';
import { iphoneApps } from './apps';
import { alertButtons, answerAlert } from './element-routes';
import { type IPhone, SCALE } from './iphone';
import { argumentsOf, ProtocolError } from './protocol';

type Extension = (phone: IPhone, args: unknown) => unknown;

const installed = (args: unknown): App | undefined => {
  const { bundleId } = argumentsOf({ bundleId: z.string() }, args);
  return iphoneApps.find(({ id }) => id === bundleId);
};

export function appOf(args: unknown): App {
  const app = installed(args);
  if (app) return app;
  throw new ProtocolError('unknown error', 'The application is not installed.');
}

const launch: Extension = (phone, args) => phone.launch(appOf(args));

const refuses =
  (message: string): Extension =>
  () => {
    throw new ProtocolError('unknown error', message);
  };

/** The `mobile:` commands of the XCUITest driver. */
export const extensions: Partial<Record<string, Extension>> = {
  launchApp: launch,
  activateApp: launch,
  terminateApp: (phone, args) => {
    const app = installed(args);
    const wasRunning = app !== undefined && app.id in phone.state.pids;
    if (app) phone.stop(app);
    return wasRunning;
  },
  queryAppState: ({ state }, args) => {
    const app = installed(args);
    return !app ? 0 : state.front === app.id ? 4 : app.id in state.pids ? 3 : 1;
  },
  isAppInstalled: (_, args) => installed(args) !== undefined,
  listApps: () =>
    Object.fromEntries(
      iphoneApps
        .filter(({ system }) => !system)
        .map(({ id, label, version }) => [
          id,
          {
            CFBundleDisplayName: label,
            CFBundleShortVersionString: version?.name,
            CFBundleVersion: String(version?.code),
          },
        ]),
    ),
  clearApp: (phone, args) => Reflect.deleteProperty(phone.state.appData, appOf(args).id),
  installApp: refuses('The practice iPhone cannot run other apps.'),
  removeApp: refuses("The practice iPhone's apps cannot be removed."),
  // Its apps keep nothing in the keychain, and ask for no permission that could be set.
  clearKeychains: () => undefined,
  setPermission: (_, args) => void appOf(args),
  deepLink: (phone, args) => {
    const { url } = argumentsOf({ url: z.string() }, args);
    for (const app of iphoneApps) {
      const page = app.resolve?.('', url);
      if (page) return phone.show(app, ...page);
    }
    throw new ProtocolError('unknown error', 'No application opens that address.');
  },
  activeAppInfo: ({ state, showsSystemAlert }) => ({
    bundleId: showsSystemAlert ? IOS_HOME_SCREEN : state.front,
  }),
  deviceScreenInfo: ({ display }) => ({
    scale: SCALE,
    statusBarSize: { width: display.width / SCALE, height: Math.round(STATUS_BAR / SCALE) },
  }),
  getDeviceTime: () => new Date().toISOString(),
  pressButton: (phone, args) =>
    argumentsOf({ name: z.string() }, args).name === 'home' && phone.press('HOME'),
  isLocked: () => false,
  isKeyboardShown: ({ state }) => state.keyboardShown,
  hideKeyboard: (phone) => phone.hideKeyboard(),
  getAppearance: ({ state }) => ({ style: state.settings[NIGHT_MODE] === '2' ? 'dark' : 'light' }),
  setAppearance: ({ state }, args) => {
    state.settings[NIGHT_MODE] =
      argumentsOf({ style: z.enum(['dark', 'light']) }, args).style === 'dark' ? '2' : '1';
  },
  alert: (phone, args) => {
    const { action, buttonLabel } = argumentsOf(
      { action: z.enum(['accept', 'dismiss', 'getButtons']), buttonLabel: z.string().optional() },
      args,
    );
    return action === 'getButtons'
      ? alertButtons(phone).map(({ attributes }) => attributes.label)
      : answerAlert(phone, action, buttonLabel);
  },
};
