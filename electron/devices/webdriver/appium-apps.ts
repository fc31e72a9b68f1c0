import { newError } from '#shared/errors';
import { isSystemDialog } from '#shared/screen/system-apps';
import { comparable } from '#shared/text';
import type { AppControl, AppListing, InstallOptions, LaunchOptions } from '../device';
import type { SettingsPage } from '#shared/actions/app-actions';
import { WebDriverError } from './client';
import { textCapOf } from './server';
import type { Session } from './remote-session';

/** As `queryAppState` numbers them. */
export const [NOT_RUNNING, IN_FRONT] = [1, 4];

export const lacks = (what: string, next = ''): Promise<never> =>
  Promise.reject(newError.NOT_SUPPORTED(`This device's driver cannot ${what}.`, next));

/** The driver's refusal, as an error that a planner can learn from. */
export const failsAs =
  (code: 'LAUNCH_FAILED' | 'INSTALL_FAILED' | 'APP_COMMAND_FAILED' | 'SETTING_FAILED', what: string) =>
  (error: unknown): never => {
    if (!(error instanceof WebDriverError && error.code === 'WEBDRIVER_FAILED')) throw error;
    throw newError[code](`${what}: ${error.said}`);
  };

/** What Appium's drivers for iOS, Android and macOS have in common. They differ in a prefix and in one name. */
export abstract class AppiumApps implements AppControl {
  protected abstract readonly settingsApp: string;

  constructor(
    protected readonly session: Session,
    private readonly prefix: 'mobile' | 'macos',
    private readonly idName: 'bundleId' | 'appId',
  ) {}

  abstract list(withSystem: boolean, signal: AbortSignal): Promise<AppListing[]>;
  abstract clearData(app: string, signal: AbortSignal): Promise<void>;
  abstract install(files: string[], options: InstallOptions, signal: AbortSignal): Promise<void>;
  abstract uninstall(app: string, signal: AbortSignal): Promise<void>;
  protected abstract isInstalled(app: string, signal: AbortSignal): Promise<boolean>;

  /** The app that the capabilities name. */
  get ownApp(): AppListing[] {
    const { caps } = this.session;
    const app = textCapOf(caps, 'bundleId') ?? textCapOf(caps, 'appPackage');
    return app === undefined ? [] : [{ package: app }];
  }

  async find(name: string, signal: AbortSignal): Promise<string[]> {
    if (/^[\w-]+(\.[\w-]+)+$/.test(name)) return (await this.isInstalled(name, signal)) ? [name] : [];
    const [all, wanted] = [await this.list(true, signal), comparable(name)];
    const byLabel = all.filter(({ label = '' }) => comparable(label) === wanted);
    const found =
      byLabel.length > 0
        ? byLabel
        : all.filter((app) => comparable(app.package).endsWith(`.${wanted.replaceAll(' ', '')}`));
    return [...new Set(found.map((app) => app.package))];
  }

  /** The window asks for this when it shows the device, which must not open a session. */
  launchable(signal: AbortSignal): Promise<AppListing[]> {
    return this.session.open ? this.list(false, signal) : Promise.resolve(this.ownApp);
  }

  /** Launching an app that is running only brings it to the front. */
  async launch(app: string, options: LaunchOptions, signal: AbortSignal): Promise<void> {
    if (options.fresh) await this.stop(app, signal);
    await this.start(app, options, signal).catch(failsAs('LAUNCH_FAILED', `${app} did not start`));
  }

  hasOpened(_: string, inFront: string): Promise<boolean> {
    return Promise.resolve(isSystemDialog(inFront));
  }

  openSettings(page: SettingsPage, signal: AbortSignal): Promise<void> {
    return page === 'main'
      ? this.launch(this.settingsApp, {}, signal)
      : lacks('open one page of the settings', 'Open the main page.');
  }

  async stop(app: string, signal: AbortSignal): Promise<void> {
    await this.command('terminateApp', app, signal).catch(
      failsAs('APP_COMMAND_FAILED', `${app} was not stopped`),
    );
  }

  async kill(app: string, signal: AbortSignal): Promise<void> {
    if ((await this.command('queryAppState', app, signal)) !== IN_FRONT) await this.stop(app, signal);
  }

  protected start(
    app: string,
    { activity, extras = {} }: LaunchOptions,
    signal: AbortSignal,
  ): Promise<unknown> {
    if (activity !== undefined) return lacks('start an activity, which only Android has');
    // The app reads these from its user defaults.
    const words = Object.entries(extras).flatMap(([name, value]) => [`-${name}`, String(value)]);
    return this.command('launchApp', app, signal, { arguments: words });
  }

  protected command(name: string, app: string, signal: AbortSignal, more: object = {}): Promise<unknown> {
    return this.session.extension(`${this.prefix}: ${name}`, { [this.idName]: app, ...more }, signal);
  }
}
