import { stat } from 'node:fs/promises';
import { abortable } from '#shared/abort';
import { newError } from '#shared/errors';
import { isLoopback } from '../../system/http';
import type { InstallOptions } from '../device';
import { AppiumApps, failsAs } from './appium-apps';
import { type Cloud, uploadBuild, withApp } from './clouds';
import type { Session } from './remote-session';
import type { WebDriverOptions } from './webdriver-device';

const INSTALL_TIMEOUT_MS = 10 * 60_000;

/** The uploads in progress, so that the sessions of one suite run share one. */
const uploads = new Map<string, Promise<string>>();

/** Installing on iOS and Android: through the server if it is on this computer, or by an upload to a cloud. */
export abstract class PhoneApps extends AppiumApps {
  constructor(
    session: Session,
    idName: 'bundleId' | 'appId',
    private readonly saveCaps: WebDriverOptions['saveCaps'],
  ) {
    super(session, 'mobile', idName);
  }

  protected abstract installArguments(build: string, options: InstallOptions): object;

  async install(
    [file = '', ...splits]: string[],
    options: InstallOptions,
    signal: AbortSignal,
  ): Promise<void> {
    const { cloud, client } = this.session;
    if (splits.length > 0)
      throw newError.NOT_SUPPORTED(
        'Split APKs cannot be installed through WebDriver.',
        'Name one APK, or use adb.',
      );
    if (client.sendBuild) return client.sendBuild(file, options, signal);
    if (cloud) return this.upload(cloud, file, signal);
    if (!isLoopback(new URL(client.server.address)))
      throw newError.NOT_SUPPORTED(
        `${client.host} cannot read a file of this computer.`,
        'Put the build where the server can download it, and set appium:app to that address.',
      );
    await this.installOnServer(file, options, signal);
  }

  async uninstall(app: string, signal: AbortSignal): Promise<void> {
    if ((await this.command('removeApp', app, signal)) === false)
      throw newError.APP_COMMAND_FAILED(`${app} was not removed.`, 'Check that it is installed.');
  }

  protected async isInstalled(app: string, signal: AbortSignal): Promise<boolean> {
    return (await this.command('isAppInstalled', app, signal)) === true;
  }

  /** `build` is a path or an address, as the server sees it. */
  protected async installOnServer(
    build: string,
    options: InstallOptions,
    signal: AbortSignal,
  ): Promise<void> {
    await this.session
      .extension('mobile: installApp', this.installArguments(build, options), signal, INSTALL_TIMEOUT_MS)
      .catch(failsAs('INSTALL_FAILED', 'The build was not installed'));
  }

  /** A cloud installs a build when a session starts, so it is saved with the device, and the open session ends. */
  private async upload(cloud: Cloud, file: string, signal: AbortSignal): Promise<void> {
    const { client } = this.session;
    const key = [client.server.address, client.server.user, file, (await stat(file)).mtimeMs].join('\n');
    const upload =
      uploads.get(key) ?? uploadBuild(client, cloud, file, signal).finally(() => uploads.delete(key));
    uploads.set(key, upload);
    const reference = await abortable(upload, signal).catch(
      failsAs('INSTALL_FAILED', `${cloud.name} refused the build`),
    );
    client.server = { ...client.server, caps: withApp(client.server.caps, reference) };
    await this.saveCaps?.(client.server.caps);
    await this.session.release();
  }
}
