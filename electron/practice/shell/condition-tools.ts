import type { App } from '../apps/app';
import { appById } from '../apps/installed';
import { NIGHT_MODE } from '../state';
import { type Call, fail, type Output, print, thrown, valueAfter } from './tool';

const AIRPLANE_MODE = 'global/airplane_mode_on';

export function connectivity({ args: [, change], phone: { state } }: Call): Output {
  if (change === undefined) return print(state.settings[AIRPLANE_MODE] === '1' ? 'enabled' : 'disabled');
  state.settings[AIRPLANE_MODE] = change === 'enable' ? '1' : '0';
  return {};
}

export function uimode({ args: [, change], phone: { state } }: Call): Output {
  if (change !== undefined) state.settings[NIGHT_MODE] = change === 'yes' ? '2' : '1';
  return print(`Night mode: ${state.settings[NIGHT_MODE] === '2' ? 'yes' : 'no'}`);
}

export const localesKey = (app: string): string => `locales/${app}`;

export function locale({ args, phone: { state } }: Call): Output {
  const [verb, app = ''] = args;
  if (!appById(app)) return print(`Unknown package ${app} for userId 0`);
  if (verb === 'get-app-locales')
    return print(`Locales for ${app} for user 0 are [${state.settings[localesKey(app)] ?? ''}]`);
  const locales = valueAfter(args, '--locales');
  if (locales) state.settings[localesKey(app)] = locales;
  else Reflect.deleteProperty(state.settings, localesKey(app));
  return {};
}

const RADIOS: Record<string, string> = { wifi: 'wifi_on', bluetooth: 'bluetooth_on', data: 'mobile_data' };

export function svc({ args: [radio = '', change], phone: { state } }: Call): Output {
  const name = RADIOS[radio];
  if (name === undefined) return fail(`svc: unknown command '${radio}'`, 1);
  state.settings[`global/${name}`] = change === 'enable' ? '1' : '0';
  return {};
}

export function notification({ args: [, mode = ''], phone: { state } }: Call): Output {
  state.settings['global/zen_mode'] = String(
    Math.max(0, ['off', 'priority', 'none', 'alarms'].indexOf(mode)),
  );
  return {};
}

export function location({ args, phone: { state } }: Call): Output {
  const [, verb, provider = ''] = args;
  const key = `location/${provider}`;
  if (state.settings['appops/android:mock_location'] !== 'allow')
    return fail(
      'java.lang.SecurityException: android from uid 2000 not allowed to perform MOCK_LOCATION',
      255,
    );
  if (verb === 'add-test-provider') state.settings[key] = '';
  else if (!(key in state.settings))
    return fail(`java.lang.IllegalArgumentException: ${provider} provider is not a test provider`, 255);
  else if (verb === 'remove-test-provider') Reflect.deleteProperty(state.settings, key);
  else if (verb === 'set-test-provider-location') state.settings[key] = valueAfter(args, '--location') ?? '';
  return {};
}

export function appops({ args, phone: { state } }: Call): Output {
  const [operation = '', mode = ''] = args.slice(-2);
  state.settings[`appops/${operation}`] = mode;
  return {};
}

const grantKey = (app: App, permission: string): string => `permission/${app.id}/${permission}`;

export function changePermission({ args: [verb = '', id, permission = ''], phone }: Call): Output {
  const { state, profile } = phone;
  if (profile.monitorsPermissions) {
    const needed = `android.permission.${verb.toUpperCase()}_RUNTIME_PERMISSIONS`;
    return thrown(verb, `SecurityException: Neither user 2000 nor current process has ${needed}.`);
  }
  const app = appById(id);
  if (!app?.permissions?.includes(permission))
    return fail(
      `java.lang.SecurityException: Package ${id ?? ''} has not requested permission ${permission}`,
      255,
    );
  state.settings[grantKey(app, permission)] = String(verb === 'grant');
  return {};
}

export function packageReport({ args: [, id], phone: { state } }: Call): Output {
  const app = appById(id);
  if (id && id in state.installed)
    return print(
      'Packages:',
      `  Package [${id}] (5e1f00):`,
      `    versionCode=${state.installed[id] ?? 1} minSdk=23`,
    );
  if (!app) return print(`Unable to find package: ${id ?? ''}`);
  const grants = (app.permissions ?? []).map(
    (name) =>
      `        ${name}: granted=${state.settings[grantKey(app, name)] ?? 'false'}, flags=[ USER_SENSITIVE_WHEN_GRANTED]`,
  );
  return print(
    'Packages:',
    `  Package [${app.id}] (5e1f00):`,
    `    versionCode=${app.version?.code ?? 34} minSdk=26 targetSdk=34`,
    `    versionName=${app.version?.name ?? '14'}`,
    `    User 0: installed=true notLaunched=${!app.system && !(app.id in state.appData)}`,
    '      runtime permissions:',
    ...grants,
  );
}
