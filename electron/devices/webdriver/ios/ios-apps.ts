import { z } from 'zod';
import { newError } from '#shared/errors';
import type { AppVersion } from '#shared/runs/evidence';
import { IOS_SETTINGS } from '#shared/screen/system-apps';
import type { AppListing, Permissions } from '../../device';
import { failsAs } from '../appium-apps';
import { unlessRefused } from '../client';
import { PhoneApps } from '../phone-apps';
import { textCapOf } from '../server';
import type { Session } from '../remote-session';

const ATTRIBUTES = [
  'CFBundleDisplayName',
  'CFBundleName',
  'CFBundleShortVersionString',
  'CFBundleVersion',
] as const;
const appsSchema = z.record(z.string(), z.partialRecord(z.string(), z.unknown()));

/** A simulator's apps cannot be listed. */
const APPLE_APPS: AppListing[] = [
  { package: IOS_SETTINGS, label: 'Settings' },
  { package: 'com.apple.mobilesafari', label: 'Safari' },
  { package: 'com.apple.MobileAddressBook', label: 'Contacts' },
  { package: 'com.apple.mobilecal', label: 'Calendar' },
  { package: 'com.apple.mobileslideshow', label: 'Photos' },
  { package: 'com.apple.MobileSMS', label: 'Messages' },
  { package: 'com.apple.Maps', label: 'Maps' },
];

const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export class IosApps extends PhoneApps {
  protected readonly settingsApp = IOS_SETTINGS;

  async list(withSystem: boolean, signal: AbortSignal): Promise<AppListing[]> {
    await this.session.ready(signal);
    const listed = Object.entries(await this.userApps(signal)).map(([id, info]) => ({
      package: id,
      label: textIn(info.CFBundleDisplayName ?? info.CFBundleName),
    }));
    return [...(listed.length > 0 ? listed : this.ownApp), ...(withSystem ? APPLE_APPS : [])];
  }

  async versionOf(app: string, signal: AbortSignal): Promise<AppVersion> {
    const info = (await this.userApps(signal))[app];
    return { app, version: textIn(info?.CFBundleShortVersionString), build: textIn(info?.CFBundleVersion) };
  }

  /** Only a simulator can erase an app's data. A cloud gives a new device, and a phone gets the build again. */
  async clearData(app: string, signal: AbortSignal): Promise<void> {
    const { session } = this;
    if (session.cloud) await session.renew(signal);
    await this.stop(app, signal);
    if (session.cloud) return;
    if ((await this.command('clearApp', app, signal).catch(unlessRefused)) !== undefined) return;
    const build = textCapOf(session.client.server.caps, 'app');
    if (build === undefined || this.ownApp[0]?.package !== app)
      throw newError.NOT_SUPPORTED(
        `The data of ${app} can be erased on a real iPhone only by installing it again, and its build is not known.`,
        'Set appium:app and appium:bundleId in the capabilities.',
      );
    await this.uninstall(app, signal);
    await this.installOnServer(build, {}, signal);
  }

  async clearKeychain(signal: AbortSignal): Promise<void> {
    await this.session
      .extension('mobile: clearKeychains', {}, signal)
      .catch(onlyOnSimulator('The keychain can be cleared'));
  }

  protected installArguments(app: string): object {
    return { app };
  }

  private async userApps(signal: AbortSignal): Promise<z.infer<typeof appsSchema>> {
    const request = {
      script: 'mobile: listApps',
      args: [{ applicationType: 'User', returnAttributes: ['CFBundleIdentifier', ...ATTRIBUTES] }],
    };
    return (
      appsSchema.safeParse(
        await this.session.ifOpen('POST', 'execute/sync', request, signal).catch(unlessRefused),
      ).data ?? {}
    );
  }
}

const onlyOnSimulator =
  (what: string) =>
  (error: unknown): never => {
    if (error instanceof Error && /simulator/i.test(error.message))
      throw newError.NOT_SUPPORTED(`${what} only on a simulator.`, 'Leave out this step on a real iPhone.');
    return failsAs('SETTING_FAILED', 'The driver refused')(error);
  };

/** The driver does not say which permissions an app asks for, so none is granted unless a step names it. */
export const iosPermissions = (session: Session): Permissions => ({
  of: () => Promise.resolve(new Map<string, boolean>()),
  set: async (bundleId, wanted, granted, signal) => {
    await session
      .extension('mobile: setPermission', { bundleId, access: { [wanted]: granted ? 'yes' : 'no' } }, signal)
      .catch(onlyOnSimulator('Permissions can be set'));
    return 1;
  },
});
