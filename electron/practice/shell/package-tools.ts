import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };
import { sha256 } from '../../system/hash';
import type { App } from '../apps/app';
import { appById, installedApps, launchableApps } from '../apps/installed';
import { changePermission, localesKey } from './condition-tools';
import { type Call, fail, operands, type Output, print, thrown, valueAfter } from './tool';

// As on a real phone, some packages have nothing to launch.
const BACKGROUND_PACKAGES = ['android', 'com.android.providers.contacts', 'com.android.providers.settings'];

export const componentOf = (app: App): string => `${app.id}/${app.activity}`;
export const launchable = (id: string | undefined): App | undefined =>
  launchableApps.find((app) => app.id === id);

const apkPath = (id: string): string => `/data/app/${id}/base.apk`;
const failed = (reason: string): Output => ({ ...print(`Failure [${reason}]`), exitCode: 1 });

function listPackages({ args, phone: { state, profile } }: Call, filter = ''): Output {
  if (profile.hiddenUser !== undefined && !args.includes('--user'))
    return thrown(
      'list',
      `SecurityException: Shell does not have permission to access user ${profile.hiddenUser}`,
    );
  const apps = installedApps.filter(({ system }) => !system || !args.includes('-3')).map(({ id }) => id);
  const all = [...(args.includes('-3') ? [] : BACKGROUND_PACKAGES), ...apps, ...Object.keys(state.installed)];
  const version = (id: string): string =>
    args.includes('--show-versioncode') ? ` versionCode:${state.installed[id] ?? 1}` : '';
  return print(...all.filter((id) => id.includes(filter)).map((id) => `package:${id}${version(id)}`));
}

/** The snapshot helper is simulated, so its APK is the only one that can be installed. */
function install({ args, phone, stdin }: Call): Output {
  if (phone.profile.refusesInstalls)
    return failed('INSTALL_FAILED_USER_RESTRICTED: Install canceled by user');
  const apk = args.includes('-S') ? stdin : phone.files.read(args.at(-1) ?? '');
  if (sha256(apk) !== helperBuild.sha256)
    return failed('INSTALL_FAILED_INVALID_APK: the practice phone runs no APKs');
  phone.helper.stop();
  phone.state.installed[helperBuild.package] = helperBuild.versionCode;
  phone.files.addSystemFile(apkPath(helperBuild.package), apk);
  return print('Success');
}

function uninstall({ phone }: Call, id = ''): Output {
  // Its other apps are built in.
  if (!(id in phone.state.installed)) return failed('DELETE_FAILED_INTERNAL_ERROR');
  if (id === helperBuild.package) phone.helper.stop();
  Reflect.deleteProperty(phone.state.installed, id);
  return print('Success');
}

function clear({ phone }: Call, id?: string): Output {
  if (phone.profile.monitorsPermissions)
    return thrown('clear', 'SecurityException: adb clearing user data is forbidden.');
  const app = appById(id);
  if (!app) return fail('Failed');
  phone.stop(app);
  phone.state.appData[app.id] = app.freshData();
  Reflect.deleteProperty(phone.state.settings, localesKey(app.id));
  return print('Success');
}

export function pm(call: Call): Output {
  const { args, phone } = call;
  const user = valueAfter(args, '--user');
  const [command = '', ...rest] = operands(args.filter((_, position) => args[position - 1] !== '--user'));
  if (user !== undefined && user !== '0' && user !== 'current')
    return thrown(command, `SecurityException: Shell does not have permission to access user ${user}`);
  const last = rest.at(-1);
  switch (command) {
    case 'list':
      return rest[0] === 'features'
        ? print('feature:android.hardware.touchscreen')
        : listPackages(call, rest[1]);
    case 'path':
      return last && last in phone.state.installed ? print(`package:${apkPath(last)}`) : { exitCode: 1 };
    case 'resolve-activity': {
      const app = launchable(last);
      const detail = 'priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true';
      return app ? print(detail, componentOf(app)) : print('No activity found');
    }
    case 'query-activities': {
      const apps = launchableApps.filter(({ id }) => !appById(last) || id === last);
      const details = apps.flatMap((app, position) => [
        `  Activity #${position}:`,
        `    ${args.includes('--brief') ? componentOf(app) : `packageName=${app.id}`}`,
      ]);
      return print(`${apps.length} activities found:`, ...details);
    }
    case 'grant':
    case 'revoke':
      return changePermission({ ...call, args: [command, ...rest] });
    case 'install':
      return install(call);
    case 'uninstall':
      return uninstall(call, last);
    case 'clear':
      return clear(call, last);
    default:
      return fail(`Unknown command: ${command}`, 255);
  }
}
