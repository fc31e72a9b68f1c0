import { SYSTEM_APP } from './android';

export const IOS_HOME_SCREEN = 'com.apple.springboard';
/** The home screen's own process draws the system's alerts. They get this name, to tell the two apart. */
export const IOS_SYSTEM_ALERT = `${IOS_HOME_SCREEN}.alert`;
export const IOS_SETTINGS = 'com.apple.Preferences';
export const MAC_SETTINGS = 'com.apple.systempreferences';

export const isSystemDialog = (app: string): boolean =>
  app === SYSTEM_APP || app === IOS_SYSTEM_ALERT || /\.(permissioncontroller|packageinstaller)$/.test(app);

export const isHomeScreen = (app: string): boolean =>
  app === IOS_HOME_SCREEN || /launcher|\.home$/i.test(app);

/** Android's permission dialog has the same ids in every language. The buttons of iOS are given them. */
export const grantsPermission = (id: string): boolean => id.includes(':id/permission_allow');

export const deniesPermission = (id: string): boolean => id.includes(':id/permission_deny');

/** The system's Settings app, under the names that makers give it. */
export const isSettingsApp = (app: string): boolean =>
  app === IOS_SETTINGS ||
  app === MAC_SETTINGS ||
  /^com\.(android|google\.android|samsung\.android|miui|oplus|coloros|huawei|vivo)\.(\w+\.)*\w*settings\b/.test(
    app,
  );
