import { z } from 'zod';
import { newError } from '#shared/errors';
import type { AppVersion } from '#shared/runs/evidence';
import { isPermissionIn } from '../../android/features/permissions';
import type { AppListing, InstallOptions, LaunchOptions, Permissions } from '../../device';
import { failsAs } from '../appium-apps';
import { shaped, unlessRefused } from '../client';
import { PhoneApps } from '../phone-apps';
import type { Session } from '../remote-session';

const appsSchema = z.record(z.string(), z.object({ versionCode: z.number().nullish() }));
const SYSTEM_PACKAGE = /^(android|com\.(android|google|samsung|sec|qualcomm)|io\.appium)\b/;
const EXTRA_TYPES: Partial<Record<string, string>> = { string: 's', boolean: 'z' };

export class AndroidApps extends PhoneApps {
  protected readonly settingsApp = 'com.android.settings';

  async list(withSystem: boolean, signal: AbortSignal): Promise<AppListing[]> {
    await this.session.ready(signal);
    const all = Object.keys(await this.installed(signal));
    if (all.length === 0) return [...this.ownApp, ...(withSystem ? [{ package: this.settingsApp }] : [])];
    return all.filter((app) => withSystem || !SYSTEM_PACKAGE.test(app)).map((app) => ({ package: app }));
  }

  async versionOf(app: string, signal: AbortSignal): Promise<AppVersion> {
    return { app, build: (await this.installed(signal))[app]?.versionCode?.toString() };
  }

  async clearData(app: string, signal: AbortSignal): Promise<void> {
    await this.command('clearApp', app, signal).catch(
      failsAs('APP_COMMAND_FAILED', `The data of ${app} was not erased`),
    );
  }

  protected override async start(
    app: string,
    { activity, extras = {} }: LaunchOptions,
    signal: AbortSignal,
  ): Promise<unknown> {
    const typed = Object.entries(extras).map(([name, value]) => [
      EXTRA_TYPES[typeof value] ?? (Number.isInteger(value) ? 'i' : 'f'),
      name,
      String(value),
    ]);
    if (activity === undefined && typed.length === 0) return this.command('activateApp', app, signal);
    const target =
      activity === undefined
        ? {
            package: app,
            action: 'android.intent.action.MAIN',
            categories: 'android.intent.category.LAUNCHER',
          }
        : { component: `${app}/${activity}` };
    return this.session.extension('mobile: startActivity', { ...target, extras: typed, wait: true }, signal);
  }

  protected installArguments(appPath: string, { grantPermissions = false }: InstallOptions): object {
    return { appPath, grantPermissions };
  }

  private async installed(signal: AbortSignal): Promise<z.infer<typeof appsSchema>> {
    const request = { script: 'mobile: listApps', args: [{}] };
    return (
      appsSchema.safeParse(
        await this.session.ifOpen('POST', 'execute/sync', request, signal).catch(unlessRefused),
      ).data ?? {}
    );
  }
}

export function androidPermissions(session: Session): Permissions {
  const of: Permissions['of'] = async (appPackage, signal) => {
    const named = async (type: string): Promise<string[]> =>
      shaped(
        z.array(z.string()).default([]),
        await session.extension('mobile: getPermissions', { type, appPackage }, signal).catch(unlessRefused),
      );
    return new Map([
      ...(await named('denied')).map((name) => [name, false] as const),
      ...(await named('granted')).map((name) => [name, true] as const),
    ]);
  };
  return {
    of,
    set: async (appPackage, wanted, granted, signal) => {
      const names = [...(await of(appPackage, signal))].flatMap(([name, is]) =>
        is !== granted && isPermissionIn(wanted, name) ? name : [],
      );
      let changed = 0;
      for (const permissions of names) {
        const request = { appPackage, permissions, action: granted ? 'grant' : 'revoke' };
        const isChanged = await session
          .extension('mobile: changePermissions', request, signal)
          .then(() => true, unlessRefused);
        if (isChanged) changed++;
        // Android itself keeps some permissions from being changed.
        else if (wanted !== 'all')
          throw newError.SETTING_FAILED(
            `${permissions} was not changed.`,
            "Change it in the phone's settings.",
          );
      }
      return changed;
    },
  };
}
